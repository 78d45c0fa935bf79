"""States and actions."""

from enum import Enum
from typing import Any, NamedTuple, Self


class State(NamedTuple):
    """A cell: column `x` and row `y`, counted from the top left."""

    x: int
    y: int


class WeightedState(State):
    """A state that knows its reward, yet equals, hashes and unpacks as plain `(x, y)`."""

    reward: float

    def __new__(cls, x: int, y: int, reward: float) -> Self:
        state = super().__new__(cls, x, y)
        state.reward = reward
        return state

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.x, self.y, self.reward

    def __repr__(self) -> str:
        return repr(State(*self))


class ACTION(Enum):
    """A move in the MDP task. Members do not equal their numbers."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3

    def __str__(self) -> str:
        return "^>v<"[self.value]


class SHOW(Enum):
    """How much of a maze to draw. Nothing is ever drawn."""

    NONE = 0
    EXPLORED = 1
    FULL_MAZE = 2
