"""Turns figures into HTML. Every text in a figure is escaped here or by the drawing it calls."""

from collections.abc import Iterable
from html import escape

from grader.figures.kinds import CurveFigure, Figure, GridFigure, Panel, TableFigure, brief
from grader.reports import charts, grids
from grader.reports.window import Window


def draw(figure: Figure) -> str:
    match figure:
        case GridFigure() if figure.world.layout is None:
            return _framed(figure, "", "")
        case GridFigure():
            window = Window.of(figure, grids.MOST_CELLS)
            panels = "".join(_panel(*drawn) for drawn in grids.draw(figure, window))
            size = "half" if len(figure.panels) == 1 else ""
            narrow = len(window.columns) <= 6 and figure.panels[0].q is None
            kind = "three" if len(figure.panels) == 3 and narrow else ""
            return _framed(figure, f'<div class="panels {kind}">{panels}</div>', size, window.note)
        case CurveFigure():
            return _framed(figure, charts.draw(figure), "half")
        case TableFigure():
            return _framed(figure, _table(figure) if figure.rows else "", "")


def _framed(figure: Figure, body: str, size: str, note: str = "") -> str:
    caption = escape(f"{figure.caption} {note}".strip())
    return (
        f'<figure class="{size}"><figcaption><b>{escape(figure.title)}.</b> {caption}</figcaption>'
        f"<div>{body}</div></figure>"
    )


def _panel(panel: Panel, scale: grids.Scale | None, picture: str) -> str:
    key = ""
    if scale:
        high = ("±" if scale.name == "difference" and scale.high else "") + brief(scale.high)
        key = f'<span class="ramp">{brief(scale.low)}<i class="{scale.name}"></i>{high}</span>'
    return f"<div><h4>{escape(panel.title)}</h4>{picture}{key}</div>"


def _table(figure: TableFigure) -> str:
    rows = "".join(_row("td", row) for row in figure.rows)
    return f'<div class="scroll"><table>{_row("th", figure.header)}{rows}</table></div>'


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
