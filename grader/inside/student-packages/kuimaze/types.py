"""States and actions."""

import dis
import sys
from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple, Self

_UNPACK_THREE = bytes([dis.opmap["UNPACK_SEQUENCE"], 3])


class State(NamedTuple):
    """A cell: column `x` and row `y`, counted from the top left."""

    x: int
    y: int


class WeightedState(State):
    """A state that knows its reward, yet equals and hashes as plain `(x, y)`.

    Listed states were `(x, y, reward)` before 2023 and `(x, y)` since. To serve code for both,
    `state[2]` is the reward, and the state unpacks into two names or into three.
    """

    reward: float

    def __new__(cls, x: int, y: int, reward: float) -> Self:
        state = super().__new__(cls, x, y)
        state.reward = reward
        return state

    def __getitem__(self, index: Any) -> Any:
        return self.reward if index == 2 else tuple.__getitem__(self, index)

    def __iter__(self) -> Iterator[Any]:
        caller = sys._getframe(1)
        if caller.f_code.co_code.startswith(_UNPACK_THREE, caller.f_lasti):
            return iter((self.x, self.y, self.reward))
        return iter((self.x, self.y))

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
