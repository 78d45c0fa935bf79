"""Practice cases: public ones that are of the same kind as the hidden ones, and tell no secret.

A generated maze is drawn again from a public seed, and a maze that the instructor drew gives way
to a generated one of a standard size. Parameters are never the hidden case's own.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from grader.assignment import own_worlds
from grader.assignment.config import MazeTable, Slip
from grader.assignment.loading import Assignment
from grader.core.settings import Generate
from reference.maze import Maze

PREFIX = "practice-"
MOST_DRAWS = 8
_SIZES = ((3, 4), (5, 5), (7, 7), (11, 11))
_CORNERS = {PREFIX: 0, "practice2-": -1}
"""The draws in which the first or the last cell is a wall. Few mazes are like that, and code that
finds the size of the maze from its free cells fails on just those."""

Read = Callable[[MazeTable], Maze | None]
"""Gives the maze of a table that has a `layout` or a `file`."""


def tables(assignment: Assignment, read: Read) -> dict[str, MazeTable]:
    """The first draw for each hidden table that can have one, by the hidden table's name."""
    made = {}
    for number, table in enumerate(assignment.config.maze):
        public = _public_like(assignment, table)
        if table.hidden and not table.void and _has_practice(assignment, table, public):
            own = {"name": PREFIX + table.name, "hidden": False, "points": 0.0}
            if table.layout or table.file:
                own |= _stand_in(assignment, table, public, read)
            like = table.model_copy(update=own)
            parameters = _borrowed(like, public, number, read) if table.parameters else {}
            made[table.name] = like.model_copy(update={"parameters": parameters})
    return made


def redrawn(table: MazeTable, draw: int) -> MazeTable:
    """Draws count from 1. Each has its own name, such as `practice2-large`, and so its own seed."""
    name = f"practice{draw}-{table.name.removeprefix(PREFIX)}"
    return table.model_copy(update={"name": name}) if draw > 1 else table


def walled_corner(table: MazeTable) -> int | None:
    """0 or -1 if the first or the last cell of this table's maze should be a wall."""
    if table.hidden or not (table.generate and table.generate.walls):
        return None
    return next((one for start, one in _CORNERS.items() if table.name.startswith(start)), None)


def _public_like(assignment: Assignment, hidden: MazeTable) -> list[MazeTable]:
    """The public tables that are for all of the hidden one's parts."""
    parts = {part.name for part in assignment.parts if hidden in part.mazes}
    public = (table for table in assignment.config.maze if not (table.hidden or table.void))
    return [table for table in public if table.parts is None or parts <= set(table.parts)]


def _has_practice(assignment: Assignment, hidden: MazeTable, public: Sequence[MazeTable]) -> bool:
    """A well-known world stands in for itself only where students would otherwise have no case."""
    if hidden.world:
        return not (public or hidden.options or own_worlds.file_of(hidden.world))
    users = (part for part in assignment.parts if hidden in part.mazes)
    has_maze = bool(hidden.layout or hidden.file or hidden.generate)
    return has_maze or all(part.interface.takes == "nothing" for part in users)


def _borrowed(
    table: MazeTable, public: Sequence[MazeTable], number: int, read: Read
) -> dict[str, Any]:
    """The parameters of the public maze that is nearest in size; without mazes, of each in turn."""
    if not public:
        return {}
    if not table.generate:
        return public[number % len(public)].parameters
    area = _area(table, read)
    mazes = [one for one in public if math.isfinite(_area(one, read))]
    return min(mazes, key=lambda one: abs(_area(one, read) - area)).parameters if mazes else {}


def _area(table: MazeTable, read: Read) -> float:
    size = table.generate or read(table)
    return size.height * size.width if size else math.inf


def _stand_in(
    assignment: Assignment, table: MazeTable, public: Sequence[MazeTable], read: Read
) -> dict[str, Any]:
    slippery = table.slip is not None and table.slip.forward < 1
    plain = {
        **dict.fromkeys(("layout", "file", "goal_colour", "rewards", "horizon")),
        "slip": Slip(forward=0.8, left=0.1, right=0.1) if slippery else None,
        "cell_rewards": (),
        "discount": 1.0,
    }
    # Homework with its own signatures may count on a size that all of its mazes share.
    if any(part.homework for part in assignment.parts if table in part.mazes):
        for other in public:
            if (maze := read(other)) and _shape(maze) == _shape(read(table)):
                return {key: getattr(other, key) for key in plain} | {
                    "layout": f"{maze}\n",
                    "file": None,
                    "goal_colour": None,
                }
    area = _area(table, read)
    height, width = min(_SIZES, key=lambda size: abs(size[0] * size[1] - area))
    return plain | {"generate": Generate(height=height, width=width)}


def _shape(maze: Maze | None) -> object:
    return maze and (maze.height, maze.width, len(maze.cells))
