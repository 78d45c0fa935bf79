"""Pictures as data. Interfaces describe them; reports draw them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from reference.model import World


@dataclass(frozen=True)
class Panel:
    """One drawing of a grid. Each sequence has an entry for every state; NaN is "no value"."""

    title: str
    arrows: Sequence[Collection[int]] | None = None
    """The actions to show."""
    values: Sequence[float] | None = None
    q: Sequence[Sequence[float]] | None = None
    marked: Collection[int] = ()
    """States to point out."""
    scale: Literal["value", "difference", "count"] = "value"
    """The panels of a figure that share a scale share their colours."""


@dataclass(frozen=True)
class GridFigure:
    """Panels side by side, on a world that has a layout."""

    title: str
    caption: str
    world: World
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "dashed", "points"] = "line"


@dataclass(frozen=True)
class Band:
    label: str
    x: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]


@dataclass(frozen=True)
class CurveFigure:
    title: str
    caption: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    band: Band | None = None


@dataclass(frozen=True)
class TableFigure:
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Figure = GridFigure | CurveFigure | TableFigure
