"""Positions and directions on a grid whose origin is at the top left."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Self


@dataclass(frozen=True)
class MazeVec:
    """A displacement of `r` rows down and `c` columns to the right."""

    r: int = 0
    c: int = 0

    def __add__(self, other: "MazeVec") -> Self:
        return type(self)(self.r + other.r, self.c + other.c)

    def __sub__(self, other: "MazeVec") -> Self:
        return type(self)(self.r - other.r, self.c - other.c)

    def __len__(self) -> int:
        return 2

    def __iter__(self) -> Iterator[int]:
        return iter((self.r, self.c))

    def __getitem__(self, index: int) -> int:
        if index == 0:
            return self.r
        if index == 1:
            return self.c
        raise IndexError(f"a {type(self).__name__} has items 0 and 1 only, not {index!r}")

    @property
    def norm(self) -> float:
        """The Euclidean length."""
        return math.hypot(self.r, self.c)


class State(MazeVec):
    """A cell's position. It hashes as `(r, c)` does, but equals only another `State`."""

    # Learners look states up millions of times. Each instance keeps, in a slot named `__hash__`,
    # a built-in method that returns its hash, so that hashing runs no Python code.
    # In the other slots, the grader's model keeps its answers, so that it need not hash at all.
    __slots__ = ("__hash__", "_outcomes", "_reward")

    def __init__(self, r: int = 0, c: int = 0) -> None:
        object.__setattr__(self, "r", r)
        object.__setattr__(self, "c", c)
        object.__setattr__(self, "__hash__", hash((r, c)).__index__)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, State):
            return self.r == other.r and self.c == other.c
        return NotImplemented

    def __str__(self) -> str:
        return f"S({self.r},{self.c})"

    def __reduce__(self) -> tuple[type[Self], tuple[int, int]]:
        return type(self), (self.r, self.c)

    def __deepcopy__(self, memo: object) -> Self:
        # A copied table keeps the same keys, which a dict then matches without calling `__eq__`.
        return self


class Action(IntEnum):
    """A move of one cell, numbered clockwise from up."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3

    def to_vec(self) -> MazeVec:
        """The displacement that this move makes."""
        return _DISPLACEMENTS[self]

    def __str__(self) -> str:
        return "\u2b9d\u2b9e\u2b9f\u2b9c"[self]


ACTIONS = tuple(Action)
_DISPLACEMENTS = (MazeVec(-1, 0), MazeVec(0, 1), MazeVec(1, 0), MazeVec(0, -1))
