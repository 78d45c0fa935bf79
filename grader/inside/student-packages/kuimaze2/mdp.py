"""A maze as a Markov decision process whose model the agent may read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kuimaze2._geometry import ACTIONS
from kuimaze2._slip import ActionsModel as ActionsModel
from kuimaze2._slip import Confusion as Confusion
from kuimaze2._slip import DeterministicActions as DeterministicActions
from kuimaze2._slip import StochasticActions as StochasticActions
from kuimaze2.map import Action as Action
from kuimaze2.map import Map as Map
from kuimaze2.map import State as State
from kuimaze2.rendering import View
from kuimaze2.typing import ActionValues as ActionValues

MDPView = NullMDPView = TkMDPView = View


@dataclass(frozen=True)
class Rewards:
    """What leaving each kind of cell pays."""

    goal: float = 1.0
    danger: float = -1.0
    normal: float = -0.04


class MDP:
    """The model. `action_probs` has the keys `forward`, `left`, `right` and `backward`."""

    def __init__(
        self,
        map: Map,
        action_probs: Mapping[str, float] | None = None,
        rewards: Rewards | None = None,
    ) -> None:
        self._map = map
        self._actions_model: ActionsModel = (
            StochasticActions(**action_probs) if action_probs else DeterministicActions()
        )
        self._rewards = rewards or Rewards()
        self._goals = map.goals
        self._dangers = map.dangers
        self._states = [cell.position for cell in map if cell.is_free()]
        self._moves: dict[State, list[State]] = {}

    def get_states(self) -> list[State]:
        """Every cell that is not a wall, row by row."""
        return list(self._states)

    def get_non_terminal_states(self) -> list[State]:
        """The states that are neither goal nor danger, row by row."""
        return [state for state in self._states if not self.is_terminal(state)]

    def get_actions(self, state: State | None) -> list[Action]:
        """All four actions, whatever the state."""
        return list(ACTIONS)

    def get_reward(self, state: State | None) -> float:
        """The reward for leaving `state`."""
        if state in self._goals:
            return self._rewards.goal
        return self._rewards.danger if state in self._dangers else self._rewards.normal

    def is_terminal(self, state: State | None) -> bool:
        """Whether `state` is a goal or a danger."""
        return state in self._goals or state in self._dangers

    def get_next_states_and_probs(
        self, state: State, action: int
    ) -> list[tuple[State | None, float]]:
        """One pair for each way to slip, unmerged. A terminal's successors are None."""
        successors, moves = self._successors(state), self._actions_model.get_actions_probs(action)
        return [(successors[move], prob) for move, prob in moves.items()]

    def _sample_successor(self, state: State, action: int) -> State | None:
        return self._successors(state)[self._actions_model.sample(action)]

    def _successors(self, state: State) -> Sequence[State | None]:
        """Where each of the four moves leads."""
        if self.is_terminal(state):
            return [None] * len(ACTIONS)
        if state not in self._moves:
            self._moves[state] = self._map._results(state)
        return self._moves[state]


class MDPProblem(MDP, View):
    """The model, with a `render` that draws nothing even when `graphics` is set."""

    def __init__(
        self,
        map: Map,
        action_probs: Mapping[str, float] | None = None,
        rewards: Rewards | None = None,
        graphics: bool = False,
    ) -> None:
        super().__init__(map, action_probs, rewards)
        self._view = View()
