"""How the move that an agent makes follows from the move that it chose."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import IntEnum
from itertools import accumulate

from kuimaze2._geometry import ACTIONS, Action


class Confusion(IntEnum):
    """A slip, as a number of quarter turns clockwise."""

    NONE = 0
    RIGHT = 1
    BACKWARD = 2
    LEFT = 3

    def apply_to(self, action: int) -> Action:
        """The move that `action` becomes."""
        return ACTIONS[(action + self) % 4]


_CONFUSIONS = tuple(Confusion)


def check_distribution(probs: Iterable[float], tolerance: float = 1e-6) -> None:
    """Raise `AssertionError`, as the course's packages do, unless `probs` is a distribution."""
    values = list(probs)
    if not (abs(sum(values) - 1) <= tolerance and min(values) >= -tolerance):
        raise AssertionError(f"probabilities must be non-negative and sum to 1, got {values}")


class ActionsModel(ABC):
    """A distribution over actual moves for each chosen move."""

    @abstractmethod
    def get_actions_probs(self, action: int) -> dict[Action, float]:
        """The moves that `action` can become, with their probabilities."""

    @abstractmethod
    def sample(self, action: int) -> Action:
        """Draw the move that `action` becomes."""


class DeterministicActions(ActionsModel):
    """No slip. It draws no random numbers."""

    def get_actions_probs(self, action: int) -> dict[Action, float]:
        return {self.sample(action): 1.0}

    def sample(self, action: int) -> Action:
        return ACTIONS[action % 4]


class StochasticActions(ActionsModel):
    """Slip, listed forward, right, backward, left. Each sample takes one global random number."""

    def __init__(
        self, forward: float, left: float, right: float, backward: float, *, tolerance: float = 1e-6
    ) -> None:
        self._probs = (forward, right, backward, left)
        check_distribution(self._probs, tolerance)
        self._cumulative = list(accumulate(self._probs))
        self._by_action = [
            {turn.apply_to(action): self._probs[turn] for turn in _CONFUSIONS} for action in ACTIONS
        ]

    def get_actions_probs(self, action: int) -> dict[Action, float]:
        return self._by_action[action % 4].copy()

    def sample(self, action: int) -> Action:
        return random.choices(_CONFUSIONS, cum_weights=self._cumulative)[0].apply_to(action)
