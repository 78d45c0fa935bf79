"""Turns a figure into HTML, with a sentence on how to read it. Every text in it is escaped."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from grader.figures.kinds import CurveFigure, Figure, GridFigure, Panel, TableFigure, brief
from grader.reports import svg_curve, svg_maze
from grader.reports.maze_window import Window


def draw(figure: Figure) -> str:
    match figure:
        case GridFigure() if figure.world.layout is None:
            return _framed(figure, "")
        case GridFigure():
            return _mazes(figure, Window.of(figure, svg_maze.MOST_CELLS))
        case CurveFigure():
            return _framed(figure, f'<div class="panels"><div>{svg_curve.draw(figure)}</div></div>')
        case TableFigure():
            return _framed(figure, _table(figure) if figure.rows else "")


def prose(text: str) -> str:
    """Escaped, with what stands between backticks set as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def _framed(figure: Figure, body: str) -> str:
    caption = f"<figcaption><b>{escape(figure.title)}.</b> {prose(figure.caption)}</figcaption>"
    return f'<figure data-shows="{figure.shows}">{caption}{body}</figure>'


def _mazes(figure: GridFigure, window: Window) -> str:
    panels = "".join(_panel(*drawn) for drawn in svg_maze.draw(figure, window))
    plain = all(panel.values is None and panel.q is None for panel in figure.panels)
    kind = "panels pair" if plain and len(window.columns) <= svg_maze.SIDE_BY_SIDE else "panels"
    how = escape(" ".join(filter(None, _how_to_read(figure, window))))
    return _framed(figure, f'<div class="{kind}">{panels}</div><p class="small">{how}</p>')


def _how_to_read(figure: GridFigure, window: Window) -> Iterator[str]:
    if arrows := [one for panel in figure.panels for one in panel.arrows or ()]:
        yield "An arrow is the action in that cell."
        if any(len(one) > 1 for one in arrows):
            yield "Where a cell has several arrows, they are equally good."
    if any(panel.q is not None for panel in figure.panels):
        yield "Each cell has a triangle for each action, on the side that the action moves to."
    if any(panel.q is not None or panel.values is not None for panel in figure.panels):
        yield "A stronger colour means a higher number."
    elif svg_maze.goal_rewards(figure.world):
        yield "The number under a goal is its reward."
    yield window.legend
    yield "Grey cells are walls." if "#" in "".join(window.layout()) else ""
    yield window.note


def _panel(panel: Panel, scale: svg_maze.Scale | None, picture: str) -> str:
    key = ""
    if scale:
        ramp = f'{brief(scale.low)}<i class="{scale.name}"></i>{brief(scale.high)}'
        key = f'<span class="ramp">{ramp}</span>'
    return f"<div><h4>{escape(panel.title)}</h4>{picture}{key}</div>"


def _table(figure: TableFigure) -> str:
    rows = "".join(_row("td", row) for row in figure.rows)
    return f'<div class="scroll"><table>{_row("th", figure.header)}{rows}</table></div>'


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
