"""Draws curves as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from grader.figures.kinds import CurveFigure, Series, brief
from reference.model import Floats

_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 350, 8, 208
_LARGEST = 1e150
"""Larger values are drawn as this, so that no span overflows."""
_OFF_CHART = "l-4-7h8z"
_MARKERS = (
    "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
    "m-2.5-2.5h5v5h-5z",
    "m0-3l3 5.5h-6z",
    "m-2.5-2.5l5 5m0-5l-5 5",
    "m0-3.5l3.5 3.5-3.5 3.5-3.5-3.5z",
    "m-3 0h6m-3-3v6",
)
"""One for each of the style sheet's inks, so that colour is never all that tells series apart."""


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: int
    end: int
    log: bool = False

    @classmethod
    def over(cls, values: Sequence[float], start: int, end: int, log: bool = False) -> "_Axis":
        scaled = _scaled(list(filter(math.isfinite, values)), log).tolist()
        low, high = min(scaled, default=0.0), max(scaled, default=1.0)
        if high - low <= 1e-9 * max(abs(high), 1e-9):
            low, high = low - (abs(low) / 2 or 1), high + (abs(high) / 2 or 1)
        margin = (high - low) * 0.04
        return cls(low - margin, high + margin, start, end, log)

    def at(self, values: Sequence[float]) -> list[str]:
        """Where each value goes, within the frame; `nan` where it is NaN."""
        shares = (_scaled(values, self.log) - self.low) / (self.high - self.low)
        places = self.start + np.minimum(np.maximum(shares, 0), 1) * (self.end - self.start)
        return [f"{place:.0f}" for place in places.tolist()]

    def labels(self) -> list[tuple[str, str]]:
        """The place and text of each tick."""
        ticks = self._ticks()
        return list(zip(self.at(ticks), map(brief, ticks), strict=True))

    def _ticks(self) -> list[float]:
        if self.log:
            return [10.0**power for power in range(math.ceil(self.low), math.floor(self.high) + 1)]
        rough = (self.high - self.low) / 6
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= rough)
        return [n * step for n in range(math.ceil(self.low / step), int(self.high // step) + 1)]


def draw(figure: CurveFigure) -> str:
    """The chart and its key."""
    xs = [x for one in figure.series for x in one.x]
    ys = [y for one in figure.series for y in one.y]
    if figure.y_floor is not None:
        ys = [max(y, figure.y_floor) for y in ys]
    x, y = _Axis.over(xs, _LEFT, _RIGHT, figure.log_x), _Axis.over(ys, _BOTTOM, _TOP)
    paths = "".join(_path(one, ink, _spots(one.x, one.y, x, y)) for ink, one in _inked(figure))
    keys = [
        _key(one.label, _path(one, ink, ["12 5"] if one.style == "points" else ["2 5", "22 5"]))
        for ink, one in _inked(figure)
    ]
    if below := _below_floor(figure):
        spots = _spots([at for at, _ in below], [y.low] * len(below), x, y)
        paths += f'<path d="{"".join(f"M{spot}{_OFF_CHART}" for spot in spots)}"/>'
        label = f"Lower than the chart shows, down to {min(value for _, value in below):,.4g}"
        keys.append(_key(label, f'<path d="M12 9{_OFF_CHART}"/>'))
    return (
        f'<svg class="chart" role="img" aria-label="{escape(figure.title)}" viewBox="0 0 360 244">'
        f"{_frame(figure, x, y)}{paths}</svg>"
        f'<div class="key">{"".join(keys)}</div>'
    )


def _below_floor(figure: CurveFigure) -> list[tuple[float, float]]:
    points = (point for one in figure.series for point in zip(one.x, one.y, strict=False))
    return [] if figure.y_floor is None else [(x, y) for x, y in points if y < figure.y_floor]


def _scaled(values: Sequence[float], log: bool) -> Floats:
    within = np.minimum(np.maximum(values, 1e-9 if log else -_LARGEST), _LARGEST)
    return np.log10(within) if log else within


def _spots(xs: Sequence[float], ys: Sequence[float], x: _Axis, y: _Axis) -> list[str]:
    spots = map(" ".join, zip(x.at(xs), y.at(ys), strict=False))
    return [spot for spot in spots if "nan" not in spot]


def _inked(figure: CurveFigure) -> list[tuple[int, Series]]:
    return [(number % len(_MARKERS), one) for number, one in enumerate(figure.series)]


def _path(series: Series, ink: int, spots: list[str]) -> str:
    if series.style == "points" or len(spots) < 2:
        style, outline = "points", "".join(f"M{spot}{_MARKERS[ink]}" for spot in spots)
    else:
        style, outline = series.style, "M" + " ".join(spots)
    return f'<path class="{style} ink{ink}" d="{outline}"/>'


def _frame(figure: CurveFigure, x: _Axis, y: _Axis) -> str:
    along, across = x.labels(), y.labels()
    rules = "".join(f"M{_LEFT} {at}H{_RIGHT}" for at, _ in across)
    rules += "".join(f"M{at} {_BOTTOM}v4" for at, _ in along) + f"M{_LEFT} {_BOTTOM}H{_RIGHT}"
    x_labels = "".join(f'<text x="{at}" y="{_BOTTOM + 12}">{text}</text>' for at, text in along)
    y_labels = "".join(f'<text x="{_LEFT - 5}" y="{at}">{text}</text>' for at, text in across)
    return (
        f'<path class="rules" d="{rules}"/>{x_labels}<g class="ends">{y_labels}</g>'
        f'<text x="200" y="236">{escape(figure.x_label)}</text>'
        f'<text transform="rotate(-90)" x="-108" y="7">{escape(figure.y_label)}</text>'
    )


def _key(label: str, sample: str) -> str:
    return f'<span><svg viewBox="0 0 24 10" aria-hidden="true">{sample}</svg>{escape(label)}</span>'
