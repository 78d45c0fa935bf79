"""Draws grid panels as SVG. A cell is 10 units wide, and marks of one colour share one path."""

import functools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from grader.figures import DIRECTIONS, GridFigure, Panel, brief
from grader.reports.window import Window

MOST_CELLS = 32
_MOST_FOR_NUMBERS = 12
_MOST_FOR_Q_NUMBERS = 5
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
_TRIANGLES = ("l-5-5h10z", "l5-5v10z", "l5 5h-10z", "l-5 5v-10z")
_Q_LABELS = ((0, -3.4), (3, 0), (0, 3.4), (-3, 0))
_DOT = "h.1"


@dataclass(frozen=True)
class Scale:
    """Values from `low` to `high` get ever darker shades; those beyond get the nearest."""

    name: str
    low: float
    high: float

    @classmethod
    def of(cls, figure: GridFigure, name: str) -> "Scale":
        ranges = [_range(panel) for panel in figure.panels if panel.scale == name]
        low, high = min(low for low, _ in ranges), max(high for _, high in ranges)
        if name == "count":
            return cls(name, 0.0, high)
        if name == "difference":  # A small difference should look small.
            sizes = [_range(panel) for panel in figure.panels if panel.scale == "value"]
            notable = 0.05 * (sizes[-1][1] - sizes[-1][0]) if sizes else 0.0
            return cls(name, 0.0, max(-low, high, notable))
        # One wild value of a student's must not wash out the reference, which comes last.
        last = ranges[-1]
        return (
            cls(name, *last) if high - low > 4 * (last[1] - last[0]) > 0 else cls(name, low, high)
        )

    def shade(self, value: float) -> int:
        """From 0, which is left blank, to the darkest."""
        if math.isnan(value) or (value == 0 and self.name != "value"):
            return 0
        if self.name == "count":
            share = math.log1p(abs(value)) / (math.log1p(abs(self.high)) or 1)
        else:
            size = value if self.name == "value" else abs(value)
            share = (size / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or 1)
        return 1 + int(max(0.0, min(share * _SHADES, _SHADES - 1)))


def draw(window: Window, panel: Panel, scale: Scale | None) -> str:
    board = _board(window)
    shading, numbers = board.heat(panel, scale) if scale else ("", "")
    arrows = board.arrows(panel.arrows) if panel.arrows is not None else ""
    return (
        f'<svg class="grid{" valued" if numbers else ""}" role="img" '
        f'aria-label="{escape(panel.title)}" {board.size}>{board.floor}{shading}{board.lines}'
        f"{board.marks(panel.marked)}{board.letters(bool(numbers), panel)}{arrows}{numbers}</svg>"
    )


class _Board:
    """What is the same in every drawing of a window."""

    def __init__(self, window: Window) -> None:
        self._layout = layout = window.layout()
        places = window.places().items()
        self._centres = {state: (10 * column + 5, 10 * row + 5) for state, (row, column) in places}
        self._moves = {state: f"M{x} {y}" for state, (x, y) in self._centres.items()}
        names = window.world.action_names
        self._ways = [DIRECTIONS.index(name) if name in DIRECTIONS else None for name in names]
        self._side = max(len(layout), len(layout[0]))
        width, height, margin = 10 * len(layout[0]), 10 * len(layout), 1.5 + self._side / 2
        self.size = (
            f'viewBox="-{margin} -{margin} {width + margin + 1} {height + margin + 1}" '
            f'style="max-width:{max(5 * len(layout[0]), 8):g}rem"'
        )
        self.floor = f'<path class="floor" d="M0 0h{width}v{height}H0z"/>'
        across = "".join(f"M0 {y}h{width}" for y in range(0, height + 1, 10))
        down = "".join(f"M{x} 0v{height}" for x in range(0, width + 1, 10))
        self.lines = f'<path class="lines" d="{across}{down}"/>{self._cells("#", "wall")}' + _ticks(
            window, margin, self._side
        )
        self._ends = self._cells("G", "goal") + self._cells("DC", "danger")
        self._large = self._letters("GDC", 0, 0, 5) + self._letters("S", -3.1, -3, 2.6)
        self._small = self._letters("SGDC", -3.4, -3.3, 2.4)

    def letters(self, crowded: bool, panel: Panel) -> str:
        tinted = self._ends if panel.values is None and panel.q is None else ""
        return tinted + (self._small if crowded else self._large)

    def marks(self, states: Collection[int]) -> str:
        boxes = [f"{self._moves[one]}m-4.5-4.5h9v9h-9z" for one in states if one in self._moves]
        return f'<path class="mark" d="{"".join(boxes)}"/>' if boxes else ""

    def arrows(self, arrows: Sequence[Collection[int]]) -> str:
        strokes = []
        for state, move in self._moves.items():
            shapes = _ARROWS if len(arrows[state]) == 1 else _TIED
            for action in arrows[state]:
                way = self._ways[action]
                strokes.append(move + (_DOT if way is None else shapes[way]))
        return f'<path class="arrows" d="{"".join(strokes)}"/>'

    def heat(self, panel: Panel, scale: Scale) -> tuple[str, str]:
        """The shading, and the numbers where they fit."""
        by_state = panel.q is None or len(self._ways) == 1
        fits = self._side <= (_MOST_FOR_NUMBERS if by_state else _MOST_FOR_Q_NUMBERS)
        shapes, labels = defaultdict(list), []
        for shape, x, y, value in self._patches(panel, by_state):
            shapes[scale.shade(value)].append(shape)
            if fits and not math.isnan(value):
                labels.append(f'<text x="{x}" y="{y}">{brief(value)}</text>')
        shading = "".join(
            f'<path opacity="{_DARKEST * shade / _SHADES:.2f}" d="{"".join(parts)}"/>'
            for shade, parts in sorted(shapes.items())
            if shade
        )
        size = min(3.1, 1.5 + self._side / 6) if by_state else 1.45
        numbers = f'<g font-size="{size:.2f}">{"".join(labels)}</g>' if labels else ""
        return f'<g class="{scale.name}">{shading}</g>', numbers

    def _patches(self, panel: Panel, by_state: bool) -> Iterator[tuple[str, float, float, float]]:
        """Each value's outline, where its number goes, and the value."""
        for state, (x, y) in self._centres.items():
            move = self._moves[state]
            row = panel.q[state] if panel.q is not None else [_values(panel)[state]]
            if by_state:
                yield f"{move}m-5-5h10v10h-10z", x, y, float(row[0])
                continue
            for way, value in zip(self._ways, row, strict=True):
                if way is not None:
                    right, down = _Q_LABELS[way]
                    yield move + _TRIANGLES[way], x + right, round(y + down, 1), float(value)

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


def _ticks(window: Window, margin: float, side: int) -> str:
    """Row and column numbers."""
    every, edge = 1 if side <= 16 else 5, -margin / 2
    spots = [(10 * index + 5.0, edge, number) for index, number in enumerate(window.columns)]
    spots += [(edge, 10 * index + 5.0, number) for index, number in enumerate(window.rows)]
    texts = (f'<text x="{x:g}" y="{y:g}">{n}</text>' for x, y, n in spots if n % every == 0)
    return f'<g class="ticks" font-size="{0.5 * margin:.1f}">{"".join(texts)}</g>'


def _values(panel: Panel) -> Sequence[float]:
    return () if panel.values is None else panel.values


def _range(panel: Panel) -> tuple[float, float]:
    rows: Iterable[Sequence[float]] = [_values(panel)] if panel.q is None else panel.q
    finite = [float(value) for row in rows for value in row if math.isfinite(value)]
    return min(finite, default=0.0), max(finite, default=0.0)
