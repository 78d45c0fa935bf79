"""Features of a move that mean the same in every maze, so that weights carry over to new ones."""

import numpy as np

from reference.generate import distances_from, neighbours
from reference.maze import MOVES, Maze
from reference.model import Cell, Floats

FEATURE_NAMES = (
    "bias",
    "distance to the goal",
    "nears the goal",
    "heads into danger",
    "passes a danger",
    "hits a wall",
)


def maze_features(maze: Maze) -> Floats:
    """f(s, a), of shape (states, actions, features), in the order of `FEATURE_NAMES`.

    Distance is that of the shortest way around walls and dangers, as a share of the longest.
    """
    symbols = {(row, column): maze.rows[row][column] for row, column in maze.cells}
    safe = set(maze.cells) - set(maze.dangers)
    from_goals = [distances_from(goal, safe) for goal in maze.goals]
    reached = set().union(*from_goals)
    distances = {cell: min(one[cell] for one in from_goals if cell in one) for cell in reached}
    longest = max(distances.values())

    def features(cell: Cell, action: int) -> list[float]:
        ahead, right, _, left = (neighbours(cell) * 2)[action : action + len(MOVES)]
        here = distances.get(cell, longest)
        return [
            1.0,
            here / longest,
            distances.get(ahead, longest) < here,
            symbols.get(ahead) == "D",
            "D" in (symbols.get(left), symbols.get(right)),
            ahead not in symbols,
        ]

    return np.array([[features(cell, a) for a in range(len(MOVES))] for cell in maze.cells], float)
