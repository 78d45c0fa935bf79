"""A random layout, for an environment that is given no map."""

import random

from kuimaze2.map import Map, Role

_WALL_SHARE = 0.25


def random_map(width: int = 5, height: int = 5) -> Map:
    """Scattered walls, with a free path from a start at top left to a goal at bottom right."""
    rows = [
        [Role.WALL if random.random() < _WALL_SHARE else Role.EMPTY for _ in range(width)]
        for _ in range(height)
    ]
    path = [(1, 0)] * (width - 1) + [(0, 1)] * (height - 1)
    random.shuffle(path)
    x = y = 0
    for dx, dy in path:
        x, y = x + dx, y + dy
        rows[y][x] = Role.EMPTY
    rows[0][0], rows[y][x] = Role.START, Role.GOAL
    return Map.from_roles(rows)
