"""The one tabular model that drives stepping, planning and evaluation."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Cell = tuple[int, int]
"""(row, column), counted from zero at the top left."""
Table = Sequence[Sequence[Sequence[tuple[float, int, float, bool]]]]
"""For each state and action, a list of (probability, next_state, reward, terminated)."""

_SUM_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Model:
    """A finite Markov decision process.

    The first four arrays have shape (n_states, n_actions, n_outcomes) and list what may happen
    when an action is taken; padding outcomes have probability 0. Nothing follows a `terminated`
    outcome, whatever the rows of its `next_state` say. `start` is a distribution over states.
    `allowed` says which actions each state offers: all of them unless given.

    The arrays are copied and made read-only. Inconsistent ones raise ValueError.
    """

    next_state: Ints
    probability: Floats
    reward: Floats
    terminated: Bools
    start: Floats
    gamma: float = 1.0
    allowed: Bools = field(default_factory=lambda: np.array(True))

    def __post_init__(self) -> None:
        shape = np.shape(self.next_state)
        if len(shape) != 3 or 0 in shape:
            raise ValueError(f"next_state needs shape (states, actions, outcomes), not {shape}")
        if np.asarray(self.next_state).dtype.kind not in "iu":
            raise ValueError("next_state must hold integers")
        if np.ndim(self.allowed) == 0:
            object.__setattr__(self, "allowed", np.full(shape[:2], self.allowed))
        self._adopt("next_state", np.intp, shape)
        self._adopt("probability", np.float64, shape)
        self._adopt("reward", np.float64, shape)
        self._adopt("terminated", np.bool_, shape)
        self._adopt("start", np.float64, shape[:1])
        self._adopt("allowed", np.bool_, shape[:2])
        self._check_contents()

    @classmethod
    def from_table(cls, table: Table, start: ArrayLike = 0, gamma: float = 1.0) -> Self:
        """Build a model from `table[state][action]`, a list of outcomes as in Gymnasium's `P`.

        An empty list forbids the action. `start` is a state or a distribution.
        """
        width = max((len(outcomes) for row in table for outcomes in row), default=0)
        if width == 0 or len(set(map(len, table))) > 1:
            raise ValueError("the table must list outcomes, and the same actions in every state")
        padded = [
            [[*outcomes, *[(0.0, state, 0.0, False)] * (width - len(outcomes))] for outcomes in row]
            for state, row in enumerate(table)
        ]
        probability, next_state, reward, terminated = np.moveaxis(np.array(padded, float), 3, 0)
        allowed = np.array([[len(outcomes) > 0 for outcomes in row] for row in table])
        start = np.asarray(np.arange(len(table)) == start if np.ndim(start) == 0 else start, float)
        return cls(next_state.astype(int), probability, reward, terminated, start, gamma, allowed)

    @property
    def n_states(self) -> int:
        return int(self.next_state.shape[0])

    @property
    def n_actions(self) -> int:
        return int(self.next_state.shape[1])

    @cached_property
    def expected_reward(self) -> Floats:
        """The mean reward of each state and action."""
        mean: Floats = np.einsum("sao,sao->sa", self.probability, self.reward)
        size = np.einsum("sao,sao->sa", self.probability, np.abs(self.reward))
        # A fair bet must be worth exactly 0: repeated for ever, a rounding error is infinite.
        mean[np.abs(mean) < 1e-14 * size] = 0.0
        return _read_only(mean)

    @cached_property
    def continuing(self) -> Floats:
        """`probability`, with the outcomes that end the episode set to 0."""
        return _read_only(np.where(self.terminated, 0.0, self.probability))

    @cached_property
    def ending(self) -> Floats:
        """The probability that each state and action ends the episode."""
        return _read_only(np.einsum("sao,sao->sa", self.probability, self.terminated))

    @cached_property
    def absorbing(self) -> Bools:
        """The terminal states: those in which every action ends the episode there, for nothing."""
        here = self.next_state == np.arange(self.n_states)[:, None, None]
        idle = (here & self.terminated & (self.reward == 0)) | (self.probability == 0)
        return np.asarray((idle.all(axis=2) | ~self.allowed).all(axis=1))

    def table(self) -> list[list[list[tuple[float, int, float, bool]]]]:
        """The inverse of `from_table`, without the outcomes that cannot happen."""
        table: list[list[list[tuple[float, int, float, bool]]]] = [
            [[] for _ in range(self.n_actions)] for _ in range(self.n_states)
        ]
        possible = (self.probability > 0) & self.allowed[:, :, None]
        arrays = (self.probability, self.next_state, self.reward, self.terminated)
        outcomes = zip(*(array[possible].tolist() for array in arrays), strict=True)
        states, actions, _ = (axis.tolist() for axis in np.nonzero(possible))
        for state, action, outcome in zip(states, actions, outcomes, strict=True):
            table[state][action].append(outcome)
        return table

    def _adopt(self, name: str, dtype: type[np.generic], shape: tuple[int, ...]) -> None:
        array = np.array(getattr(self, name), dtype=dtype, order="C")
        if array.shape != shape:
            raise ValueError(f"{name} has shape {array.shape}, expected {shape}")
        array.flags.writeable = False
        object.__setattr__(self, name, array)

    def _check_contents(self) -> None:
        if not 0 <= self.gamma <= 1:
            raise ValueError(f"gamma must be between 0 and 1, not {self.gamma}")
        if (self.start < 0).any() or not abs(self.start.sum() - 1) <= _SUM_TOLERANCE:
            raise ValueError("start must be a probability distribution over the states")
        outside = (self.next_state < 0) | (self.next_state >= self.n_states)
        unbalanced = np.abs(np.einsum("sao->sa", self.probability) - 1) > _SUM_TOLERANCE
        _refuse(outside, "next_state is not a state")
        _refuse(~np.isfinite(self.reward), "the reward is not finite")
        _refuse(~np.isfinite(self.probability), "the probability is not finite")
        _refuse(self.probability < 0, "the probability is negative")
        _refuse(unbalanced & self.allowed, "the probabilities do not sum to 1")
        _refuse(self.allowed.sum(axis=1) == 0, "no action is allowed")


@dataclass(frozen=True, eq=False)
class World:
    """A model with what it takes to show it.

    `layout` is a picture in `.#SGD`, with `C` for a cliff, and `cells` places each state on it.
    Both are None when the world is no grid. `states` and `actions` are what an agent sees in place
    of the numbers, such as tuples and names, and None where it sees the numbers.
    """

    model: Model
    action_names: tuple[str, ...]
    layout: tuple[str, ...] | None = None
    cells: tuple[Cell, ...] | None = None
    states: tuple[Hashable, ...] | None = None
    actions: tuple[Hashable, ...] | None = None

    def __post_init__(self) -> None:
        if len(self.action_names) != self.model.n_actions:
            raise ValueError(f"{len(self.action_names)} names for {self.model.n_actions} actions")
        if (self.layout is None) != (self.cells is None):
            raise ValueError("give both layout and cells, or neither")
        if self.cells is not None and len(self.cells) != self.model.n_states:
            raise ValueError(f"{len(self.cells)} cells for {self.model.n_states} states")
        labelled = {"states": self.states, "actions": self.actions}
        for (kind, labels), count in zip(labelled.items(), self.model.allowed.shape, strict=True):
            if labels is not None and not len(labels) == len(set(labels)) == count:
                raise ValueError(f"the world has {count} {kind}, and each needs a name of its own")


def _read_only(array: Floats) -> Floats:
    array.flags.writeable = False
    return array


def _refuse(faulty: Bools, problem: str) -> None:
    if faulty.any():
        place = zip(("state", "action", "outcome"), np.argwhere(faulty)[0], strict=False)
        raise ValueError(", ".join(f"{axis} {index}" for axis, index in place) + f": {problem}")
