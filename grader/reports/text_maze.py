"""Draws mazes in the terminal, three characters to a cell."""

from collections.abc import Collection, Mapping

from grader.core.records import Grid, WorkedStep
from grader.figures.kinds import DIRECTIONS, GridFigure, Panel
from grader.reports import console
from grader.reports.console import Part, paragraph, say
from grader.reports.maze_window import Window

_MOST_CELLS = 15
_STEP_CELLS = 5
_GAP = 4
_STYLES = {"#": "dim", "G": "good", "D": "bad", "C": "bad"}


def print_step(step: WorkedStep, grid: Grid, indent: int) -> None:
    window = Window.around(grid, step.state, _STEP_CELLS)
    marks: dict[int, Part] = {step.next_state: (" s'", "bold"), step.state: ("[s]", "bold")}
    for row in _cells(window, marks, {".": " . ", "S": " . "}):  # An S would read as s.
        say(" " * indent, *row)


def print_policies(figure: GridFigure, indent: int) -> None:
    """The first two panels that have arrows, side by side."""
    panels = [panel for panel in figure.panels if panel.arrows is not None][:2]
    if not (panels and figure.world.layout):
        return
    window = Window.of(figure, min(_MOST_CELLS, max(4, (console.width() - indent - _GAP) // 6)))
    room = max(3 * len(window.columns), *(len(panel.title) + 1 for panel in panels)) + _GAP
    padding = " " * (room - 3 * len(window.columns))
    drawn = (
        _cells(window, _arrows(figure, window, panel, panels[0]), {".": "   "}) for panel in panels
    )
    say()
    say(" " * (indent + 1), *((panel.title.ljust(room), "dim") for panel in panels))
    for rows in zip(*drawn, strict=True):
        say(" " * indent, *(part for row in rows for part in (*row, padding)))
    how = "Arrows are actions, and marked cells are in brackets."
    paragraph(f"{figure.caption} {how} {window.legend} {window.note}", "dim", indent)


def _cells(window: Window, marks: Mapping[int, Part], floor: Mapping[str, str]) -> list[list[Part]]:
    drawn = {"#": "###", **floor}
    cells: list[list[Part]] = [
        [(drawn.get(one, f" {one} "), _STYLES.get(one, "")) for one in row]
        for row in window.layout()
    ]
    for state, (row, column) in window.places().items():
        cells[row][column] = marks.get(state, cells[row][column])
    return cells


def _arrows(figure: GridFigure, window: Window, panel: Panel, theirs: Panel) -> dict[int, Part]:
    """Each cell's arrow: after `S` at the start, or in brackets if it is marked."""
    assert panel.arrows is not None and theirs.arrows is not None
    layout, marks = window.layout(), dict[int, Part]()
    for state, (row, column) in window.places().items():
        if layout[row][column] in "S.":
            # Of tied actions, show the one that the student chose.
            shared = set(panel.arrows[state]) & set(theirs.arrows[state])
            arrow = _arrow(figure, shared or panel.arrows[state])
            plain = f"{'S' if layout[row][column] == 'S' else ' '}{arrow} "
            marks[state] = (f"[{arrow}]", "bad") if state in panel.marked else plain
    return marks


def _arrow(figure: GridFigure, actions: Collection[int]) -> str:
    arrows = dict(zip(DIRECTIONS, "↑→↓←" if console.is_terminal() else "^>v<", strict=True))
    return arrows.get(figure.world.action_names[min(actions)], "*") if len(actions) else "."
