"""Pictures as data. Interfaces describe them; reports draw them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from reference.model import Floats, World

DIRECTIONS = ("up", "right", "down", "left")
"""The action names that are drawn as arrows and triangles."""
NO_CHOICE = "GDC"
"""The cells in which no action matters: goals, dangers and cliffs."""

Shows = Literal["fault", "poor result", "agreement", "facts"]
"""What a figure says, which decides where it is shown.

A fault is shown only for a case that fell short, a poor result only if the case's quality is low
as well, and agreement only for a case that passed. Facts judge nothing, and fit any case.
"""


@dataclass(frozen=True)
class Panel:
    """One drawing of a grid. Each sequence has an entry for every state; NaN is "no value"."""

    title: str
    arrows: Sequence[Collection[int]] | None = None
    """The actions to show."""
    values: Sequence[float] | Floats | None = None
    q: Sequence[Sequence[float]] | Floats | None = None
    marked: Collection[int] = ()
    """States to point out as wrong, the worst first."""
    scale: Literal["value", "count"] = "value"
    """The panels of a figure that share a scale share their colours."""


@dataclass(frozen=True)
class GridFigure:
    """Panels side by side, on a world that has a layout."""

    title: str
    caption: str
    world: World
    panels: Sequence[Panel]
    shows: Shows = "facts"


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "dashed", "points"] = "line"


@dataclass(frozen=True)
class CurveFigure:
    title: str
    caption: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    y_floor: float | None = None
    """Lower values are marked at the bottom, so that a bad start does not flatten the rest."""
    shows: Shows = "facts"


@dataclass(frozen=True)
class TableFigure:
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    shows: Shows = "facts"


Figure = GridFigure | CurveFigure | TableFigure


def brief(value: float) -> str:
    """A number of any size in a few characters."""
    if not math.isfinite(value):
        return str(value).replace("nan", "NaN")
    size = abs(value)
    if size >= 1e9 or 0 < size < 0.001:
        return f"{value:.0e}".replace("e+", "e").replace("e0", "e").replace("e-0", "e-")
    if size >= 999.5:
        unit, suffix = (1e6, "M") if size >= 999_500 else (1e3, "k")
        return f"{value / unit:.{2 if size < 9.95 * unit else 3}g}{suffix}"
    return f"{value + 0.0:.{2 if size < 1 else 3}g}"
