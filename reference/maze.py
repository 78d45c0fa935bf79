"""Mazes: a picture, how the floor slips and what it pays, compiled to a tabular model."""

import math
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any, Literal, Self, get_args

import numpy as np

from reference.model import Bools, Cell, Floats, Ints, Model, World

ACTION_NAMES = ("up", "right", "down", "left")
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))
MAX_SIDE = 500
# Room for the largest maze with spaces between its cells and deep indentation.
_MAX_CHARACTERS = 8 * MAX_SIDE * MAX_SIDE

Convention = Literal["exit", "arrive", "enter", "unlatched"]
"""When rewards are paid and episodes end.

exit:       pay for the cell left; any action in a terminal pays its reward and ends the episode.
arrive:     pay for the cell left and, on entering a terminal, for that too, which ends the episode.
enter:      pay only for the cell entered; entering a terminal ends the episode.
unlatched:  as "arrive", but an agent that plays on from a terminal moves and is paid as usual.
"""


class MazeError(ValueError):
    """A maze that cannot be built. Rows and columns of a picture are counted from 1."""


@dataclass(frozen=True)
class Slip:
    """The probability of each actual move, relative to the intended one."""

    forward: float = 1.0
    left: float = 0.0
    right: float = 0.0
    backward: float = 0.0

    def __post_init__(self) -> None:
        chances = astuple(self)
        if not (min(chances) >= 0 and abs(sum(chances) - 1) <= 1e-6):
            raise MazeError(f"slip probabilities must be at least 0 and sum to 1: {self}")


@dataclass(frozen=True)
class Rewards:
    """The reward of an ordinary cell, a goal and a danger."""

    step: float = -0.04
    goal: float = 1.0
    danger: float = -1.0

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, astuple(self))):
            raise MazeError(f"rewards must be finite: {self}")


@dataclass(frozen=True)
class Maze:
    """A grid of `.` free, `#` wall, `S` start (one), `G` goal (one or more) and `D` danger.

    Actions 0 to 3 are up, right, down and left; a blocked move leaves the agent in place.
    `cell_rewards` overrides the reward of single cells as (row, column, reward), counted from 0.
    `horizon` is the step limit of an episode, if there is one; it is no part of the model.
    """

    rows: tuple[str, ...]
    slip: Slip = Slip()
    rewards: Rewards = Rewards()
    cell_rewards: tuple[tuple[int, int, float], ...] = ()
    gamma: float = 1.0
    horizon: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.rows, str):
            raise MazeError("rows must be a tuple of strings; Maze.from_text reads a single one")
        object.__setattr__(self, "rows", tuple(self.rows))
        object.__setattr__(self, "cell_rewards", tuple(map(tuple, self.cell_rewards)))
        self._check_picture()
        self._check_roles()
        self._check_cell_rewards()
        if not 0 <= self.gamma <= 1:
            raise MazeError(f"gamma must be between 0 and 1, not {self.gamma}")
        if self.horizon is not None and self.horizon < 1:
            raise MazeError(f"the horizon must be at least 1, not {self.horizon}")

    @classmethod
    def from_text(cls, text: str, **settings: Any) -> Self:
        """Read a picture, one row a line, ignoring letter case, spaces and blank lines."""
        if len(text) > _MAX_CHARACTERS:
            raise MazeError(f"the text is too long for a maze of at most {MAX_SIDE}x{MAX_SIDE}")
        # Not str.upper, which would read a sharp s as two starts.
        text = text.removeprefix("\ufeff").translate(str.maketrans("sgd", "SGD"))
        rows = ("".join(line.split()) for line in text.splitlines())
        return cls(tuple(row for row in rows if row), **settings)

    def __str__(self) -> str:
        return "\n".join(self.rows)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def start(self) -> Cell:
        return self._find("S")[0]

    @cached_property
    def goals(self) -> tuple[Cell, ...]:
        return self._find("G")

    @cached_property
    def dangers(self) -> tuple[Cell, ...]:
        return self._find("D")

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Every cell that is no wall, row by row. A cell's index is its state number."""
        return self._find(".SGD")

    @cached_property
    def state_of(self) -> dict[Cell, int]:
        return {cell: state for state, cell in enumerate(self.cells)}

    def reward_at(self, cell: Cell) -> float:
        """The reward of a cell; KeyError for a wall or a place outside the maze."""
        return float(self._state_rewards[self.state_of[cell]])

    def world(self, convention: Convention = "arrive") -> World:
        return World(self.model(convention), ACTION_NAMES, self.rows, self.cells)

    def model(self, convention: Convention = "arrive") -> Model:
        """Compile the maze. Outcomes are the possible slips: forward, right, backward, left."""
        if convention not in get_args(Convention):
            raise MazeError(f"unknown convention {convention!r}; use one of {get_args(Convention)}")
        next_state, probability = self._slippery_moves()
        terminal = np.isin(self._symbols, ("G", "D"))
        if convention != "unlatched":
            next_state[terminal] = np.flatnonzero(terminal)[:, None, None]
        reward, terminated = _payments(convention, self._state_rewards, terminal, next_state)
        start = (self._symbols == "S").astype(float)
        return Model(next_state, probability, reward, terminated, start, self.gamma)

    @cached_property
    def _grid(self) -> np.ndarray[Any, np.dtype[np.str_]]:
        return np.array(self.rows).view("U1").reshape(self.height, self.width)

    @cached_property
    def _symbols(self) -> np.ndarray[Any, np.dtype[np.str_]]:
        return np.extract(self._grid != "#", self._grid)

    @cached_property
    def _state_rewards(self) -> Floats:
        rewards = np.full(len(self._symbols), float(self.rewards.step))
        rewards[self._symbols == "G"] = self.rewards.goal
        rewards[self._symbols == "D"] = self.rewards.danger
        for row, column, reward in self.cell_rewards:
            rewards[self.state_of[row, column]] = reward
        return rewards

    def _find(self, symbols: str) -> tuple[Cell, ...]:
        rows, columns = np.nonzero(np.isin(self._grid, list(symbols)))
        return tuple(zip(rows.tolist(), columns.tolist(), strict=True))

    def _moves(self) -> Ints:
        """The state that each move leads to from each state."""
        rows, columns = np.argwhere(self._grid != "#").T + 1
        states = np.arange(len(rows))
        numbered = np.full((self.height + 2, self.width + 2), -1)
        numbered[rows, columns] = states
        targets = np.stack([numbered[rows + down, columns + right] for down, right in MOVES], 1)
        return np.where(targets < 0, states[:, None], targets)

    def _slippery_moves(self) -> tuple[Ints, Floats]:
        clockwise = (self.slip.forward, self.slip.right, self.slip.backward, self.slip.left)
        turns = np.flatnonzero(clockwise)
        next_state = self._moves()[:, (np.arange(4)[:, None] + turns) % 4]
        chances = np.array(clockwise)[turns] / math.fsum(clockwise)
        return next_state, np.broadcast_to(chances, next_state.shape)

    def _check_picture(self) -> None:
        if not any(self.rows):
            raise MazeError("the maze is empty")
        check_size(self.height, max(map(len, self.rows)))
        for number, row in enumerate(self.rows, 1):
            if unknown := row.lstrip(".#SGD"):
                raise MazeError(
                    f"row {number}, column {len(row) - len(unknown) + 1}: {unknown[0]!r} is not "
                    "one of . (free), # (wall), S (start), G (goal), D (danger)"
                )
            if len(row) != self.width:
                raise MazeError(
                    f"row {number}, column {min(len(row), self.width) + 1}: this row has "
                    f"{len(row)} cells, but row 1 has {self.width}"
                )

    def _check_roles(self) -> None:
        starts = self._find("S")
        if not starts:
            raise MazeError("the maze has no start (S)")
        if len(starts) > 1:
            row, column = starts[1]
            raise MazeError(f"row {row + 1}, column {column + 1}: a second start (S)")
        if not self.goals:
            raise MazeError("the maze has no goal (G)")

    def _check_cell_rewards(self) -> None:
        seen: set[Cell] = set()
        for row, column, reward in self.cell_rewards:
            place = f"cell reward at row {row}, column {column} (counted from 0)"
            if (row, column) not in self.state_of:
                raise MazeError(f"{place}: that is a wall or outside the maze")
            if (row, column) in seen:
                raise MazeError(f"{place}: given twice")
            if not math.isfinite(reward):
                raise MazeError(f"{place}: {reward} is not finite")
            seen.add((row, column))


def check_size(height: int, width: int) -> None:
    """Refuse a maze past the size limit, before any work is spent on it."""
    if max(height, width) > MAX_SIDE:
        raise MazeError(
            f"the maze has {height} rows and {width} columns; the limit is {MAX_SIDE}x{MAX_SIDE}"
        )


def _payments(
    convention: Convention, cell_reward: Floats, terminal: Bools, next_state: Ints
) -> tuple[Floats, Bools]:
    """The reward of every outcome, and whether it ends the episode."""
    here = np.broadcast_to(np.arange(len(terminal))[:, None, None], next_state.shape)
    if convention == "exit":
        return cell_reward[here], terminal[here]
    if convention == "enter":
        reward = cell_reward[next_state]
    else:
        reward = cell_reward[here] + np.where(terminal, cell_reward, 0.0)[next_state]
    if convention != "unlatched":
        reward[terminal] = 0.0
    return reward, terminal[next_state]
