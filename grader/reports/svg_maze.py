"""Draws mazes as SVG. A cell is 10 units wide, and marks of one colour share one path."""

import functools
import itertools
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import NDArray

from grader.core.records import Grid, WorkedStep
from grader.figures.kinds import DIRECTIONS, NO_CHOICE, GridFigure, Panel, brief
from grader.reports.maze_window import Window
from reference.model import Floats, Ints, World

MOST_CELLS = 32
SIDE_BY_SIDE = 7
"""Up to so many columns, two drawings with arrows alone fit across a phone."""
_MOST_FOR_NUMBERS, _MOST_FOR_Q_NUMBERS = 7, 4
"""Columns. With more, the numbers would be too small to read on a phone."""
_STEP_CELLS = 5
_SHADES = 8
_DARKEST = 0.64
"""The opacity under which text can still be read, in light and dark."""
# In the order of DIRECTIONS, from a cell's centre.
_ARROWS = (
    "m0 2v-4m-2 2l2-2 2 2",
    "m-2 0h4m-2-2l2 2-2 2",
    "m0-2v4m-2-2l2 2 2-2",
    "m2 0h-4m2-2l-2 2 2 2",
)
_TIED = ("v-3m-1 1l1-1 1 1", "h3m-1-1l1 1-1 1", "v3m-1-1l1 1 1-1", "h-3m1-1l-1 1 1 1")
# Each with where its number goes.
_TRIANGLES = (
    ("l-5-5h10z", 0, -3.4),
    ("l5-5v10z", 2.7, 0),
    ("l5 5h-10z", 0, 3.4),
    ("l-5 5v-10z", -2.7, 0),
)
_SHADED = [f'<path opacity="{_DARKEST * shade / _SHADES:.2f}" d="' for shade in range(_SHADES + 1)]
_DOT = "h.1"

_Patches = tuple[Ints, NDArray[np.object_], list[str]]
"""For each patch of colour: its index in a flat table, its outline, and its number's tag."""


@dataclass(frozen=True)
class Scale:
    """Values from `low` to `high` get ever stronger shades."""

    name: str
    low: float
    high: float

    @classmethod
    def of(cls, name: str, ranges: dict[str, list[tuple[float, float]]]) -> "Scale":
        """`ranges` has the lowest and highest value of each panel, by the name of its scale."""
        low, high = min(one[0] for one in ranges[name]), max(one[1] for one in ranges[name])
        return cls(name, 0.0 if name == "count" else low, high)

    def shades(self, values: Floats) -> Ints:
        """From 0, which is left blank, to the darkest."""
        with np.errstate(all="ignore"):
            if self.name == "count":
                share = np.log1p(np.abs(values)) / (math.log1p(abs(self.high)) or 1)
            else:
                share = (values / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or 1)
            shades = 1 + np.fmin(np.fmax(share * _SHADES, 0), _SHADES - 1).astype(np.intp)
        shades[np.isnan(values) if self.name == "value" else ~(np.abs(values) > 0)] = 0
        return shades


def draw(figure: GridFigure, window: Window) -> Iterator[tuple[Panel, Scale | None, str]]:
    """Each panel with its colours' scale, if it has values, and its picture."""
    board, tables = _board(window, figure.world), [_table(panel) for panel in figure.panels]
    ranges: dict[str, list[tuple[float, float]]] = {}
    for panel, table in zip(figure.panels, tables, strict=True):
        if table is not None:
            finite = table[np.isfinite(table)].tolist() or [0.0]
            ranges.setdefault(panel.scale, []).append((min(finite), max(finite)))
    for panel, table in zip(figure.panels, tables, strict=True):
        scale = None if table is None else Scale.of(panel.scale, ranges)
        heat = _heat(board, scale, table.tobytes()) if scale and table is not None else None
        yield panel, scale, board.picture(panel, heat)


def draw_step(step: WorkedStep, grid: Grid) -> str:
    """The maze around a step, with an arrow from the state s to the next state s'."""
    window = Window.around(grid, step.state, _STEP_CELLS)
    return _board(window, None).step(step.state, step.next_state)


class _Board:
    """What is the same in every drawing of a window."""

    def __init__(self, window: Window, world: World | None) -> None:
        self._layout = layout = window.layout()
        places = window.places().items()
        self._centres = {state: (10 * column + 5, 10 * row + 5) for state, (row, column) in places}
        self._moves = {state: f"M{x} {y}" for state, (x, y) in self._centres.items()}
        free = (state for state, (row, column) in places if layout[row][column] not in NO_CHOICE)
        self._choices = {state: self._moves[state] for state in free}
        names = world.action_names if world else ()
        self._ways = [DIRECTIONS.index(name) if name in DIRECTIONS else None for name in names]
        self._n_states = len(window.grid.cells)
        self._side = max(len(layout), len(layout[0]))
        width, height, margin = 10 * len(layout[0]), 10 * len(layout), 1.5 * _tick_size(window)
        self._size = (
            f'viewBox="-{margin} -{margin} {width + margin + 1} {height + margin + 1}" '
            f'style="max-width:{max((6 if len(layout[0]) <= 4 else 4) * len(layout[0]), 8):g}rem"'
        )
        self._floor = f'<path class="floor" d="M0 0h{width}v{height}H0z"/>'
        across = "".join(f"M0 {y}h{width}" for y in range(0, height + 1, 10))
        down = "".join(f"M{x} 0v{height}" for x in range(0, width + 1, 10))
        self._lines = f'<path class="lines" d="{across}{down}"/>{self._cells("#", "wall")}'
        self._ticks, self._tick_size = _ticks(window, margin, self._side), _tick_size(window)
        self._ends = self._cells("G", "goal") + self._cells("DC", "danger")
        self._large = self._letters("GDC", 0, 0, 5) + self._letters("S", -3.1, -3, 2.6)
        self._small = self._letters("SGDC", -3.4, -3.3, 2.4)
        self._large += self._goal_rewards(world) if world else ""

    def picture(self, panel: Panel, heat: tuple[str, str] | None) -> str:
        shading, numbers = heat or (self._ends, "")
        ticks = min(self._tick_size, 0.4 * len(self._layout[0]) + 0.5) if heat else self._tick_size
        arrows = "" if panel.arrows is None else self._arrows(panel.arrows)
        return (
            f'<svg class="grid{" valued" if heat else ""}" role="img" '
            f'aria-label="{escape(panel.title)}" {self._size}>{self._floor}{shading}{self._lines}'
            f'<g class="ticks" font-size="{ticks:.1f}">{self._ticks}</g>'
            f"{self._marks(panel.marked)}{self._small if numbers else self._large}"
            f"{arrows}{numbers}</svg>"
        )

    def step(self, state: int, next_state: int) -> str:
        x, y = self._centres[state]
        labels, arrow = _text(x, y, "s"), ""
        if next_state != state and next_state in self._centres:
            to_x, to_y = self._centres[next_state]
            turn = math.degrees(math.atan2(to_y - y, to_x - x))
            place = f"translate({(x + to_x) / 2:g} {(y + to_y) / 2:g})rotate({turn:.0f})"
            arrow = f'<path class="arrows" transform="{place}" d="M0 0{_ARROWS[1]}"/>'
            labels += _text(to_x, to_y, "s'")
        letters = self._letters("GDC", -2.9, -2.8, 3.2)  # An S for the start would read as s.
        return (
            f'<svg class="grid" role="img" aria-label="The maze of this step" {self._size}>'
            f'{self._floor}{self._ends}<path class="here" d="M{x - 5} {y - 5}h10v10h-10z"/>'
            f'<g class="ticks" font-size="{1.45 * self._tick_size:.1f}">{self._ticks}</g>'
            f'{self._lines}{letters}{arrow}<g class="letters" font-size="4.4">{labels}</g></svg>'
        )

    def _goal_rewards(self, world: World) -> str:
        """Written under each goal, where they differ."""
        rewards = goal_rewards(world).items()
        spots = ((self._centres[state], one) for state, one in rewards if state in self._centres)
        texts = "".join(_text(x, y + 3.3, f"{reward:+.3g}") for (x, y), reward in spots)
        return f'<g font-size="2.8">{texts}</g>' if texts else ""

    def _marks(self, states: Collection[int]) -> str:
        boxes = [f"{self._moves[one]}m-4.5-4.5h9v9h-9z" for one in states if one in self._moves]
        return f'<path class="mark" d="{"".join(boxes)}"/>' if boxes else ""

    def _arrows(self, arrows: Sequence[Collection[int]]) -> str:
        strokes = []
        for state, move in self._choices.items():
            shapes = _ARROWS if len(arrows[state]) == 1 else _TIED
            for action in arrows[state]:
                way = self._ways[action]
                strokes.append(move + (_DOT if way is None else shapes[way]))
        return f'<path class="arrows" d="{"".join(strokes)}"/>'

    def heat(self, table: Floats, scale: Scale) -> tuple[str, str]:
        """The shading, and the numbers where they fit."""
        by_state = table.size == self._n_states
        indices, outlines, tags = self._squares if by_state else self._triangles
        values = table[indices]
        shades = scale.shades(values)
        ordered = outlines[shades.argsort(kind="stable")].tolist()
        bounds = enumerate(itertools.pairwise(np.bincount(shades).cumsum().tolist()), 1)
        paths = (_SHADED[n] + "".join(ordered[a:b]) + '"/>' for n, (a, b) in bounds if a < b)
        shading = f'<g class="{scale.name}">{"".join(paths)}</g>'
        if len(self._layout[0]) > (_MOST_FOR_NUMBERS if by_state else _MOST_FOR_Q_NUMBERS):
            return shading, ""
        if not by_state:
            crosses = "".join(f"{move}m-5-5l10 10m0-10l-10 10" for move in self._choices.values())
            shading += f'<path class="lines" d="{crosses}"/>'
        pairs = zip(tags, values.tolist(), strict=True)
        labels = [f"{tag}{_label(value)}</text>" for tag, value in pairs if not math.isnan(value)]
        size = min(2.9, 1.5 + self._side / 5) if by_state else 1.6
        return shading, f'<g font-size="{size:.2f}">{"".join(labels)}</g>'

    @functools.cached_property
    def _squares(self) -> _Patches:
        return self._patches(1, {0: ("m-5-5h10v10h-10z", 0, 0)})

    @functools.cached_property
    def _triangles(self) -> _Patches:
        shapes = {a: _TRIANGLES[way] for a, way in enumerate(self._ways) if way is not None}
        return self._patches(len(self._ways), shapes)

    def _patches(self, width: int, shapes: Mapping[int, tuple[str, float, float]]) -> _Patches:
        indices, outlines, tags = [], [], []
        for state, (x, y) in self._centres.items():
            for column, (outline, right, down) in shapes.items():
                indices.append(state * width + column)
                outlines.append(self._moves[state] + outline)
                tags.append(f'<text x="{x + right:g}" y="{y + down:g}">')
        return np.array(indices, np.intp), np.array(outlines, object), tags

    def _cells(self, symbols: str, style: str) -> str:
        boxes = "".join(
            f"M{10 * run.start()} {10 * row}h{10 * len(run[0])}v10H{10 * run.start()}z"
            for row, line in enumerate(self._layout)
            for run in re.finditer(f"[{symbols}]+", line)
        )
        return f'<path class="{style}" d="{boxes}"/>' if boxes else ""

    def _letters(self, symbols: str, right: float, down: float, size: float) -> str:
        texts = "".join(
            f'<text x="{10 * column + 5 + right:g}" y="{10 * row + 5 + down:g}">{symbol}</text>'
            for row, line in enumerate(self._layout)
            for column, symbol in enumerate(line)
            if symbol in symbols
        )
        return f'<g class="letters" font-size="{size}">{texts}</g>'


_board = functools.lru_cache(maxsize=256)(_Board)


@functools.lru_cache(maxsize=256)
def goal_rewards(world: World) -> dict[int, float]:
    """What each goal pays; empty if they all pay the same."""
    assert world.layout and world.cells
    model = world.model
    ends = model.terminated & (model.probability > 0)
    rewards = {}
    for state, (row, column) in enumerate(world.cells):
        if world.layout[row][column] == "G":
            paid = model.reward[ends & (model.next_state == state)]
            rewards[state] = float(paid.max()) if paid.size else 0.0
    return rewards if len(set(rewards.values())) > 1 else {}


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x:g}" y="{y:g}">{text}</text>'


def _ticks(window: Window, margin: float, side: int) -> str:
    """Row and column numbers."""
    every, edge = 1 if side <= 20 else 5, -margin / 2
    spots = [(10 * index + 5.0, edge, number) for index, number in enumerate(window.columns)]
    spots += [(edge, 10 * index + 5.0, number) for index, number in enumerate(window.rows)]
    texts = (f'<text x="{x:g}" y="{y:g}">{n}</text>' for x, y, n in spots if n % every == 0)
    return "".join(texts)


def _tick_size(window: Window) -> float:
    """About 11 px on a phone, where narrow mazes stand two abreast."""
    columns = max(len(window.columns), 3)
    return round(columns * (0.72 if columns <= SIDE_BY_SIDE else 0.36), 1)


def _table(panel: Panel) -> Floats | None:
    table = panel.values if panel.q is None else panel.q
    return None if table is None else np.asarray(table, float).ravel()


@functools.lru_cache(maxsize=128)
def _heat(board: _Board, scale: Scale, table: bytes) -> tuple[str, str]:
    """A reference's table is often the same for the whole class."""
    return board.heat(np.frombuffer(table), scale)


@functools.lru_cache(maxsize=4096)
def _label(value: float) -> str:
    """At most five characters, but for a huge value."""
    return f"{round(value, 2) + 0.0:.2f}" if 0 < abs(value) < 1 else brief(value)
