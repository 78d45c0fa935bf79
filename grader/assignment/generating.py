"""Draws mazes from a case's seed until one suits the interface."""

import random
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grader.cases import effort
from grader.cases.case import Case
from grader.core.seeds import derive
from grader.core.settings import Generate
from grader.interfaces.base import Interface
from reference.maze import Maze, MazeError

_MAX_CANDIDATES = 500
_CANDIDATES_FOR_A_CORNER = 100

_ADVICE = (
    "A maze is kept only if a policy that learns nothing does badly in it, and a correct solution "
    "does well. Try a smaller maze, fewer dangers, less slip, a cheaper step or a larger reward "
    "for the goal"
)


def search_for_maze(
    interface: Interface,
    spec: Generate,
    settings: Mapping[str, Any],
    case: Case,
    times: float,
    corner: int | None = None,
) -> Maze:
    """The first candidate that suits. `times` the usual effort changes only when it gives up.

    With a `corner` of 0 or -1, it first looks for a maze whose first or last cell is a wall.
    """
    with effort.limited(times * effort.USUAL):
        for candidate in range(_MAX_CANDIDATES):
            try:
                effort.spend_on_drawing(spec.height * spec.width)
                rng = random.Random(derive(case.seed, "maze", candidate))
                maze = interface.draw(spec, settings, rng)
                lacks_wall = corner is not None and maze.rows[corner][corner] != "#"
                if lacks_wall and candidate < _CANDIDATES_FOR_A_CORNER:
                    continue
                if interface.suits(replace(case, source=maze)):
                    return maze
            except effort.UsedUp:
                raise MazeError(
                    f"no fair {spec.height}x{spec.width} maze was found before the search reached "
                    f"its limit, at attempt {candidate + 1}. {_ADVICE}. To search ten times as "
                    f"long, add effort = {10 * times:g} to this [[maze]]"
                ) from None
    raise MazeError(f"none of {_MAX_CANDIDATES} such mazes was fair. {_ADVICE}")
