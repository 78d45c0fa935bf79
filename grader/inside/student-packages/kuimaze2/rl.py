"""A maze that the agent learns by acting in it."""

import random
from collections.abc import Mapping

from kuimaze2._geometry import ACTIONS
from kuimaze2._slip import check_distribution
from kuimaze2.exceptions import NeedsResetError, ResetImpossibleError
from kuimaze2.map import Action, Map, State
from kuimaze2.mdp import MDP, Rewards
from kuimaze2.rendering import View


class RLProblem(View):
    """An episodic maze. An episode ends one step after it enters a goal or a danger.

    Only `get_states`, `reset` and `step` read instance state, so a subclass that overrides those
    three needs no map.
    """

    def __init__(
        self,
        map: Map,
        action_probs: Mapping[str, float] | None = None,
        rewards: Rewards | None = None,
        *,
        graphics: bool = False,
    ) -> None:
        self._mdp = MDP(map, action_probs, rewards)
        self._current_state: State | None = None
        self._view = View()

    def get_states(self) -> list[State]:
        """Every cell that is not a wall, row by row."""
        return self._mdp.get_states()

    def get_action_space(self) -> list[Action]:
        """The four actions, in the order of their values."""
        return list(ACTIONS)

    def sample_action(self, action_probs: Mapping[Action, float] | None = None) -> Action:
        """A uniformly random action, or a key of `action_probs` drawn with its probability."""
        if not action_probs:
            return ACTIONS[random.getrandbits(2)]
        check_distribution(action_probs.values())
        return random.choices(list(action_probs), list(action_probs.values()))[0]

    def reset(self, state: State | None = None, random_start: bool = False) -> State:
        """Begin an episode at `state`, else anywhere if `random_start`, else at the start."""
        start = self._choose_start(state, random_start) or self._mdp._map.start
        if start is None:
            raise ResetImpossibleError("the map has no start: pass a state or random_start=True")
        self._current_state = start
        return start

    def step(self, action: int) -> tuple[State | None, float, bool]:
        """Act, and get the next state, the reward of the cell left and whether the episode ended.

        From a goal or a danger, any action gives `(None, reward, True)`.
        """
        state = self._current_state
        if state is None:
            raise NeedsResetError("no episode is running: call reset() before step()")
        self._current_state = next_state = self._mdp._sample_successor(state, action)
        return next_state, self._mdp.get_reward(state), next_state is None

    @property
    def _episode_finished(self) -> bool:
        return self._current_state is None

    def _choose_start(
        self, state: State | tuple[int, int] | None, random_start: bool
    ) -> State | None:
        """Where `reset` was asked to begin, None meaning the map's start.

        A given state may be a wall or lie outside the map. An agent placed there never moves.
        """
        if isinstance(state, State):
            return state
        if isinstance(state, tuple | list) and state:
            return State(*state)
        if state:
            raise TypeError(f"reset() takes a State, or random_start=True, not {state!r}")
        return random.choice(self.get_states()) if random_start else None
