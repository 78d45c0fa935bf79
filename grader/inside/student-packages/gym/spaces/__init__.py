"""The sets that actions and observations come from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np

from gym import _successor
from gym.spaces import prng
from gym.utils import seeding

__all__ = ["Discrete", "Space", "Tuple", "prng"]
__getattr__ = _successor.members(__name__)


class Space(ABC):
    """A set that can be sampled, with a generator of its own."""

    def __init__(self) -> None:
        self.np_random = seeding.RandomNumberGenerator()

    def seed(self, seed: int | None = None) -> list[int]:
        """Restart the generator that `sample` uses."""
        self.np_random, seed = seeding.np_random(seed)
        return [seed]

    @abstractmethod
    def sample(self) -> Any:
        """A uniformly random member."""

    @abstractmethod
    def contains(self, x: object) -> bool:
        """Whether `x` is a member."""

    def __contains__(self, x: object) -> bool:
        return self.contains(x)

    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        """Gymnasium's space of the same name passes for this one, as in a graded environment."""
        names = (kind.__name__ for kind in other.__mro__ if kind.__module__.startswith("gymnasium"))
        return cls.__name__ in names or NotImplemented


class Discrete(Space):
    """The integers 0 to n - 1."""

    shape = ()
    dtype = np.dtype(np.int64)
    start = 0

    def __init__(self, n: int) -> None:
        super().__init__()
        self.n = n

    def sample(self) -> int:
        return self.np_random.below(self.n)

    def contains(self, x: object) -> bool:
        return isinstance(x, int | np.integer) and 0 <= int(x) < self.n

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Discrete) and self.n == other.n

    def __repr__(self) -> str:
        return f"Discrete({self.n})"


class Tuple(Space):
    """Tuples with one item from each of `spaces`."""

    def __init__(self, spaces: Iterable[Space]) -> None:
        super().__init__()
        self.spaces = tuple(spaces)

    def seed(self, seed: int | None = None) -> list[int]:
        seeds = super().seed(seed)
        for space in self.spaces:
            seeds += space.seed(self.np_random.below(2**32))
        return seeds

    def sample(self) -> tuple[Any, ...]:
        return tuple(space.sample() for space in self.spaces)

    def contains(self, x: object) -> bool:
        if not isinstance(x, tuple | list) or len(x) != len(self.spaces):
            return False
        return all(item in space for item, space in zip(x, self.spaces, strict=True))

    def __getitem__(self, index: int) -> Space:
        return self.spaces[index]

    def __len__(self) -> int:
        return len(self.spaces)

    def __repr__(self) -> str:
        return f"Tuple({', '.join(map(repr, self.spaces))})"
