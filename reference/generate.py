"""Random mazes. A seed's maze rests only on `rng.random()`, which Python keeps stable."""

import random
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from reference.maze import MOVES, Maze, MazeError, check_size
from reference.model import Cell

_Item = TypeVar("_Item")
_ATTEMPTS = 20
# The eight cells around a cell, clockwise from the one above it.
_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
_SIDES = (0, 2, 4, 6)
_OUTSIDE = (-1, -1)


class _Floor(set[Cell]):
    """The free cells, which always stay in one piece.

    Obstacles that touch, if only by a corner, form a clump, and the outside is one too. Blocking
    a cell would cut the floor in two exactly when it joins a clump to itself.
    """

    def __init__(self, height: int, width: int) -> None:
        super().__init__((row, column) for row in range(height) for column in range(width))
        self._joined_to: dict[Cell, Cell] = {_OUTSIDE: _OUTSIDE}

    def block(self, cell: Cell) -> bool:
        """Remove a cell unless that would cut the floor, and say whether it was removed."""
        ring = _ring(cell)
        obstacles = [near for near in ring if near not in self]
        # One obstacle from each stretch that parts two of the ways out of the cell.
        parting = [
            self._clump(ring[side - 2] if ring[side - 1] in self else ring[side - 1])
            for side in _SIDES
            if ring[side] in self and not (ring[side - 1] in self and ring[side - 2] in self)
        ]
        if cell not in self or len(set(parting)) < len(parting):
            return False
        self.remove(cell)
        self._joined_to[cell] = cell
        for obstacle in obstacles:
            self._joined_to[self._clump(obstacle)] = cell
        return True

    def _clump(self, cell: Cell) -> Cell:
        joined_to = self._joined_to
        cell = cell if cell in joined_to else _OUTSIDE
        while joined_to[cell] != cell:
            joined_to[cell] = joined_to[joined_to[cell]]
            cell = joined_to[cell]
        return cell


def generate_maze(
    height: int,
    width: int,
    rng: random.Random,
    *,
    walls: float = 0.2,
    dangers: int = 1,
    goals: int = 1,
    **settings: Any,
) -> Maze:
    """Draw a maze in which up to the share `walls` of the cells are thin runs of wall.

    Every free cell can be reached from the start without crossing a goal or a danger, and every
    goal and danger borders such a cell. Goals lie far from the start, and dangers lean towards
    the way between. Thin walls fill a large grid at a share of about 0.4. `settings` go to Maze.
    """
    _check_request(height, width, walls, dangers, goals)
    for _ in range(_ATTEMPTS):
        floor = _Floor(height, width)
        _build_walls(floor, round(walls * height * width), max(height, width), rng)
        grid = [["." if (r, c) in floor else "#" for c in range(width)] for r in range(height)]
        if roles := _place_roles(floor, goals, dangers, rng):
            for (row, column), symbol in roles.items():
                grid[row][column] = symbol
            return Maze(tuple(map("".join, grid)), **settings)
    raise MazeError(
        f"found no room for {goals} goals and {dangers} dangers in a {height}x{width} maze "
        f"with walls = {walls}; ask for fewer, or for a larger maze"
    )


def _check_request(height: int, width: int, walls: float, dangers: int, goals: int) -> None:
    check_size(height, width)
    if min(height, width) < 2:
        raise MazeError(f"a generated maze needs at least 2 rows and columns, not {height}x{width}")
    if not 0 <= walls < 1:
        raise MazeError(f"walls is a share of the cells, at least 0 and below 1, not {walls}")
    if goals < 1 or dangers < 0:
        raise MazeError("a maze needs at least 1 goal and at least 0 dangers")
    if goals + dangers > height * width / 2:
        raise MazeError(f"goals and dangers may take at most half of a {height}x{width} maze")


def _build_walls(floor: _Floor, count: int, side: int, rng: random.Random) -> None:
    """Take up to `count` cells from the floor, in straight runs that never cut it in two."""
    built: set[Cell] = set()
    longest = min(1 + side // 2, 9)
    origins = _shuffled(floor, rng)
    if side >= 7:  # runs that begin on odd rows and columns line up into corridors and rooms
        origins.sort(key=lambda cell: cell[0] % 2 == 0 or cell[1] % 2 == 0)
    for row, column in origins:
        down, right = _pick(MOVES, rng)
        for step in range(_pick(range(1 + longest // 2, longest + 1), rng)):
            cell = row + step * down, column + step * right
            if len(built) == count:
                return
            if cell in built:
                continue
            if _thickens(cell, built) or not floor.block(cell):
                break
            built.add(cell)


def _place_roles(floor: _Floor, goals: int, dangers: int, rng: random.Random) -> dict[Cell, str]:
    """Choose the start, goals and dangers; empty if they do not fit."""
    middle = _pick(sorted(floor), rng)
    start = _far_first(distances_from(middle, floor), 0.5, rng)[0]
    from_start = distances_from(start, floor)
    roles = {start: "S"}
    if not _place("G", goals, _far_first(from_start, 0.75, rng), floor, roles):
        return {}
    from_goal = distances_from(list(roles)[1], floor)
    # A danger matters near the best way to the goal, and is unfair right beside the start.
    spread = max(from_start.values())
    badness = {
        cell: from_start[cell] + from_goal[cell] + spread * (rng.random() + (from_start[cell] < 2))
        for cell in sorted(floor)
    }
    fits = _place("D", dangers, sorted(badness, key=badness.__getitem__), floor, roles)
    return roles if fits else {}


def _place(
    symbol: str, count: int, candidates: list[Cell], floor: _Floor, roles: dict[Cell, str]
) -> bool:
    """Turn the first `count` candidates that cut nothing off into terminals."""
    for cell in candidates:
        if count == 0:
            break
        terminals = [near for near in neighbours(cell) if near in roles and near not in floor]
        only_door = any(len(floor.intersection(neighbours(near))) == 1 for near in terminals)
        if cell not in roles and not only_door and floor.block(cell):
            roles[cell] = symbol
            count -= 1
    return count == 0


def _thickens(cell: Cell, walls: set[Cell]) -> bool:
    """Whether a wall here would complete a 2x2 block, or touch another only by a corner."""
    wall = [near in walls for near in _ring(cell)]
    return any(wall[side - 1] and wall[side] == wall[side - 2] for side in _SIDES)


def _ring(cell: Cell) -> list[Cell]:
    row, column = cell
    return [(row + down, column + right) for down, right in _RING]


def neighbours(cell: Cell) -> list[Cell]:
    """In the order of the actions: up, right, down and left."""
    row, column = cell
    return [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)]


def distances_from(origin: Cell, floor: set[Cell], limit: int | None = None) -> dict[Cell, int]:
    """The fewest moves from `origin` to each cell of `floor` that it can reach, within `limit`."""
    distances, queue = {origin: 0}, [origin]
    for cell in queue:
        if distances[cell] == limit:
            break
        for near in neighbours(cell):
            if near in floor and near not in distances:
                distances[near] = distances[cell] + 1
                queue.append(near)
    return distances


def _far_first(distances: dict[Cell, int], share: float, rng: random.Random) -> list[Cell]:
    """Cells at `share` of the greatest distance or more in random order, then the nearer ones."""
    far = share * max(distances.values())
    return sorted(_shuffled(distances, rng), key=lambda cell: -min(distances[cell], far))


def _shuffled(cells: Iterable[Cell], rng: random.Random) -> list[Cell]:
    return sorted(sorted(cells), key=lambda _: rng.random())


def _pick(items: Sequence[_Item], rng: random.Random) -> _Item:
    return items[int(rng.random() * len(items))]
