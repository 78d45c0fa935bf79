"""What `grader check` prints. It loads no template engine, so that a check stays quick."""

from collections.abc import Collection

from grader.core.records import Frame
from grader.core.results import CaseResult
from grader.figures.kinds import DIRECTIONS, GridFigure, Panel
from grader.grading.disclosure import CaseView, View
from grader.reports import console, story, words
from grader.reports.console import Part, paragraph, say
from grader.reports.window import Window

_MOST_CAUSES = 4
_MOST_LINES = 6
_MOST_CELLS = 15
_GAP = 4


def print_check(view: View) -> None:
    say((view.assignment.config.title, "bold"))
    for note in view.result.notes:
        paragraph(note, lead="Note: ")
    say()
    rows = console.aligned([_row(case) for case in view.result.cases])
    for case, row in zip(view.result.cases, rows, strict=True):
        say("  ", *row)
        if len(case.checks) > 1 and case.status in ("partial", "failed"):
            checks = (f"{check.name} {words.check_points(check)}" for check in case.checks)
            paragraph(", ".join(checks), "dim", indent=4)
    causes = story.causes(view)
    for number, cause in enumerate(causes[:_MOST_CAUSES], 1):
        _print_cause(view, number, cause)
    if more := len(causes[_MOST_CAUSES:]):
        say()
        say(f"The page has {words.counted(more, 'more finding')}.")
    shown = next((case for case in view.cases if story.falls_short(case.result)), view.cases[0])
    _print_maze(shown)
    _print_output(shown)
    _print_verdict(view)


def _row(case: CaseResult) -> list[Part]:
    return [
        case.name,
        (words.STATUSES[case.status].lower(), words.tone(case.status)),
        words.case_points(case),
        "" if case.quality is None else f"quality {words.quality(case.quality)}",
        (words.counted(case.steps, "step") if case.steps else "", "dim"),
        (f"attempt {case.attempt} of {case.attempts}" if case.attempts > 1 else "", "dim"),
    ]


def _print_cause(view: View, number: int, cause: story.Cause) -> None:
    say()
    paragraph(cause.message, "bold", lead=f"{number}. ")
    paragraph(story.where(view, cause) + (f" [{cause.code}]" if cause.code else ""), "dim", 3)
    for frame in cause.frames[:-1]:
        say("   ", (f"from {frame.place}", "dim"))
    for frame in cause.frames[-1:]:
        _print_source(frame)
    _print_quoted(cause.error)
    if cause.detail:
        paragraph(f"On {cause.cases[0].result.name}: {cause.detail}", indent=3)
    console.table([[(label, "dim"), value] for label, value in cause.evidence], indent=5)
    paragraph(cause.hint, indent=3, lead="Try: ")


def _print_source(frame: Frame) -> None:
    for number, line in enumerate(frame.source, frame.first_line):
        here = number == frame.line
        say((f"   {'>' if here else ' '}{number:4} | ", "bad" if here else "dim"), line)


def _print_quoted(text: str) -> None:
    """The head and tail of a student's own text."""
    lines = text.strip("\n").splitlines()
    if len(lines) > _MOST_LINES + 1:
        half = _MOST_LINES // 2
        lines = [*lines[:half], "...", *lines[-half:]]
    for line in lines:
        say(("   | ", "dim"), line if len(line) <= 300 else f"{line[:300]}...")


def _print_output(case: CaseView) -> None:
    if case.output.strip():
        say()
        say((f"It printed on {case.result.name}:", "dim"))
        _print_quoted(case.output)


def _print_maze(case: CaseView) -> None:
    grids = (one for one in case.figures if isinstance(one, GridFigure) and one.world.layout)
    figure = next((one for one in grids if one.panels[0].arrows is not None), None)
    if figure is None:
        return
    panels = [panel for panel in figure.panels if panel.arrows is not None][:2]
    window = Window.of(figure, min(_MOST_CELLS, max(4, (console.width() - 2 - _GAP) // 6)))
    room = max(3 * len(window.columns), *(len(panel.title) + 1 for panel in panels)) + _GAP
    padding = " " * (room - 3 * len(window.columns))
    say()
    say((f"{figure.title} on {case.result.name}", "bold"))
    say("   ", *((panel.title.ljust(room), "dim") for panel in panels))
    for rows in zip(*(_cells(window, panel, panels[0]) for panel in panels), strict=True):
        say("  ", *(part for row in rows for part in (*row, padding)))
    paragraph(f"{figure.caption} {window.note}", indent=3)


def _cells(window: Window, panel: Panel, theirs: Panel) -> list[list[Part]]:
    """Three characters a cell: its arrow, after `S` at the start, or in brackets if marked."""
    assert panel.arrows is not None and theirs.arrows is not None
    layout, styles = window.layout(), {"#": "dim", "G": "good", "D": "bad", "C": "bad"}
    cells: list[list[Part]] = [
        [("###" if one == "#" else f" {one} ", styles.get(one, "")) for one in row]
        for row in layout
    ]
    for state, (row, column) in window.places().items():
        if layout[row][column] in "S.":
            # Of tied actions, show the one that the student chose.
            shared = set(panel.arrows[state]) & set(theirs.arrows[state])
            arrow = _arrow(window, shared or panel.arrows[state])
            start = "S" if layout[row][column] == "S" else ""
            marked = (f"[{arrow}]", "bad")
            cells[row][column] = marked if state in panel.marked else f"{start or ' '}{arrow} "
    return cells


def _arrow(window: Window, actions: Collection[int]) -> str:
    arrows = dict(zip(DIRECTIONS, "↑→↓←" if console.is_terminal() else "^>v<", strict=True))
    return arrows.get(window.world.action_names[min(actions)], "*") if len(actions) else "."


def _print_verdict(view: View) -> None:
    result = view.result
    short = any(map(story.falls_short, result.cases))
    say()
    if result.score is None:
        say(("There is no result, through a fault of the grader or this machine.", "fault"))
    else:
        worth = f": {words.points(result.score)} of {words.counted(result.max_score, 'point')}"
        say(
            (f"{story.tally(view)}{worth if result.max_score else ''}.", "bad" if short else "good")
        )
    if any(case.may_vary for case in result.cases):
        paragraph(words.MAY_VARY)
    if short:
        paragraph("Add --open for a page with pictures, or --case NAME to run one case.", "dim")
    paragraph(story.attempts_rule(view), "dim")
    paragraph(story.hidden_worth(view))
