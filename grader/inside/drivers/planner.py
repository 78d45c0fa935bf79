"""The model that a planner's adapter can ask for, in each of the forms that courses use."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

from grader.inside.drivers.space import Space

Table = dict[Any, dict[Any, list[tuple[float, Any, float, bool]]]]


class Given:
    """Each public attribute is a fixture. It is a copy, which the student's code may change."""

    def __init__(self, setup: dict[str, Any], space: Space) -> None:
        self._setup, self._space = setup, space
        self._is_terminal = set(setup["terminals"])

    @property
    def P(self) -> Table:
        states, actions = self._space.states, self._space.actions
        return {
            state: {
                action: [(p, states[after], reward, done) for p, after, reward, done in outcomes]
                for action, outcomes in zip(actions, row, strict=True)
                if outcomes
            }
            for state, row in zip(states, self._setup["P"], strict=True)
        }

    @property
    def env(self) -> "ModelEnv":
        return ModelEnv(self.P, self._space, self._setup["shape"])

    old_env = env

    @property
    def terminals(self) -> list[Any]:
        return [self._space.states[number] for number in self._setup["terminals"]]

    def actions(self, state: Any) -> list[Any]:
        is_terminal = self._space.state_numbers[state] in self._is_terminal
        return [] if is_terminal else self._space.actions_in(state)

    @property
    def transitions(self) -> np.ndarray:
        return self._summed(lambda probability, reward: probability)

    @property
    def rewards(self) -> np.ndarray:
        rows = self._setup["P"]
        return np.array([[sum(p * r for p, _, r, _ in one) for one in row] for row in rows], float)

    @property
    def transition_rewards(self) -> np.ndarray:
        paid, chances = self._summed(np.multiply), self.transitions
        return np.asarray(paid / np.where(chances > 0, chances, 1))

    @property
    def policy_matrix(self) -> np.ndarray:
        return np.array(self._setup["policy"])

    @property
    def policy(self) -> Any:
        numbers = self.policy_matrix.argmax(axis=1)
        return self._by_state([self._space.actions[number] for number in numbers])

    @property
    def values(self) -> Any:
        return self._by_state(self._setup["values"])

    def _by_state(self, entries: list[Any]) -> Any:
        if self._space.has_names:
            return dict(zip(self._space.states, entries, strict=True))
        return np.array(entries)

    def _summed(self, term: Any) -> np.ndarray:
        space = self._space
        array = np.zeros((space.n_states, space.n_actions, space.n_states))
        for state, row in enumerate(self._setup["P"]):
            for action, outcomes in enumerate(row):
                for probability, after, reward, _ in outcomes:
                    array[state, action, after] += term(probability, reward)
        return array


def _fixture(name: str) -> Callable[[Any], Any]:
    return lambda call: getattr(Given(call.setup, call.space), name)


FIXTURES = {name: _fixture(name) for name in vars(Given) if not name.startswith("_")}


class ModelEnv:
    """What planners read from a toy-text environment of gym or Gymnasium. It takes no steps."""

    def __init__(self, table: Table, space: Space, shape: list[int] | None) -> None:
        self.P, self.nS, self.nA = table, space.n_states, space.n_actions
        self.observation_space, self.action_space = Discrete(self.nS), Discrete(self.nA)
        self.env = self.unwrapped = self
        if shape:
            self.shape = self.nrow, self.ncol = tuple(shape)

    def reset(self, **ignored: object) -> None:
        """A planner has no use for it, but a left-over call does no harm."""

    render = close = reset
