"""A maze's layout: its cells, what each one is, and which moves are possible."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, IntFlag
from functools import cache, cached_property
from os import PathLike
from typing import Self

from kuimaze2._geometry import ACTIONS
from kuimaze2._geometry import Action as Action
from kuimaze2._geometry import MazeVec as MazeVec
from kuimaze2._geometry import State as State


class Role(Enum):
    """What a cell is, valued by its character in a text map."""

    EMPTY = "."
    WALL = "#"
    START = "S"
    GOAL = "G"
    DANGER = "D"


class Border(IntFlag):
    """The sides through which a cell cannot be left."""

    NONE = 0
    TOP = 1
    RIGHT = 2
    BOTTOM = 4
    LEFT = 8

    @classmethod
    def corresponding_to(cls, action: int) -> Self:
        """The side that `action` leaves through."""
        return cls(1 << action)

    def prevents_action(self, action: int) -> bool:
        """Whether the side that `action` leaves through is closed."""
        return bool(self >> action & 1)


@dataclass(frozen=True)
class Cell:
    """One square of a map."""

    position: State
    role: Role = Role.EMPTY
    border: Border = Border.NONE

    def is_free(self) -> bool:
        """Whether an agent can stand here."""
        return self.role is not Role.WALL

    def is_terminal(self) -> bool:
        """Whether this is a goal or a danger."""
        return self.role in (Role.GOAL, Role.DANGER)


class Map:
    """A grid of cells. Everything outside it counts as wall."""

    def __init__(self, cells: Iterable[Cell] | None = None) -> None:
        by_row = sorted(cells or (), key=lambda cell: (cell.position.r, cell.position.c))
        self.cell_at = {cell.position: cell for cell in by_row}
        self._free = {(at.r, at.c): at for at, cell in self.cell_at.items() if cell.is_free()}

    @classmethod
    def from_string(cls, input: str) -> Self:
        """Read rows of `.#SGD`. Blank lines are dropped, and short rows are filled with walls."""
        lines = [line.strip() for line in input.splitlines() if line.strip()]
        width = max(map(len, lines), default=0)
        return cls.from_roles([list(map(_role, line.ljust(width, "#"))) for line in lines])

    @classmethod
    def from_file(cls, fpath: str | PathLike[str]) -> Self:
        """Read a file in the text form of `from_string`."""
        with open(fpath, encoding="utf-8-sig") as file:
            return cls.from_string(file.read())

    @classmethod
    def from_roles(cls, rows: Sequence[Sequence[Role]]) -> Self:
        """Build a map from its roles, row by row. Cells get a border wherever they face a wall."""
        roles = {(r, c): role for r, row in enumerate(rows) for c, role in enumerate(row)}
        wall = Role.WALL
        free = {at for at, role in roles.items() if role is not wall}
        return cls(Cell(State(*at), role, _border(free, *at)) for at, role in roles.items())

    @property
    def width(self) -> int:
        """The number of columns."""
        return max((state.c + 1 for state in self.cell_at), default=0)

    @property
    def height(self) -> int:
        """The number of rows."""
        return max((state.r + 1 for state in self.cell_at), default=0)

    @cached_property
    def start(self) -> State | None:
        """The start, if there is one. Several starts raise `ValueError`."""
        starts = self._states_with(Role.START)
        if len(starts) > 1:
            raise ValueError(f"a map can have one start, but this one has {len(starts)}")
        return next(iter(starts), None)

    @property
    def goals(self) -> set[State]:
        """The positions of the goals."""
        return self._states_with(Role.GOAL)

    @property
    def dangers(self) -> set[State]:
        """The positions of the dangers."""
        return self._states_with(Role.DANGER)

    @property
    def number_of_accessible_states(self) -> int:
        """The number of cells that are not walls."""
        return sum(cell.is_free() for cell in self)

    def __getitem__(self, position: State | tuple[int, int]) -> Cell:
        state = position if isinstance(position, State) else State(*position)
        return self.cell_at.get(state) or Cell(state, Role.WALL)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cell_at.values())

    def __len__(self) -> int:
        return len(self.cell_at)

    def __str__(self) -> str:
        columns = range(self.width)
        rows = ("".join(self[r, c].role.value for c in columns) for r in range(self.height))
        return "\n".join(rows)

    def all_states(self) -> Iterator[State]:
        """Every position, walls included, row by row."""
        yield from self.cell_at

    def neighbor_cell(self, cell: Cell, direction: int) -> Cell:
        """The cell next to `cell`, whether or not it can be entered."""
        return self[cell.position + Action(direction).to_vec()]

    def transition_possible(self, state: State, action: int) -> bool:
        """Whether `action` moves an agent out of `state`."""
        return self.get_transition_result(state, action) != self[state].position

    def get_transition_result(self, state: State, action: int) -> State:
        """Where `action` leads without slip. A blocked move stays in place."""
        cell = self[state]
        is_blocked = not cell.is_free() or cell.border.prevents_action(action)
        return cell.position if is_blocked else self._results(state)[action]

    def accessible_neighbor_states(self, state: State) -> list[State]:
        """The cells one move away, clockwise from up."""
        possible = (action for action in ACTIONS if self.transition_possible(state, action))
        return [self.get_transition_result(state, action) for action in possible]

    def _results(self, state: State) -> list[State]:
        """`get_transition_result` for each action."""
        cell, find = self[state], self._free.get
        here, closed = cell.position, int(cell.border) if cell.is_free() else 15
        r, c = here.r, here.c
        return [
            here if closed & 1 else find((r - 1, c), here),
            here if closed & 2 else find((r, c + 1), here),
            here if closed & 4 else find((r + 1, c), here),
            here if closed & 8 else find((r, c - 1), here),
        ]

    def _states_with(self, role: Role) -> set[State]:
        return {cell.position for cell in self if cell.role is role}


_role = cache(Role)
_BORDERS = tuple(map(Border, range(16)))


def _border(free: set[tuple[int, int]], r: int, c: int) -> Border:
    top, right = (r - 1, c) not in free, (r, c + 1) not in free
    bottom, left = (r + 1, c) not in free, (r, c - 1) not in free
    return _BORDERS[top + 2 * right + 4 * bottom + 8 * left]
