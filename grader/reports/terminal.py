"""What `grader check` prints. It loads no template engine, so that a check stays quick."""

from collections.abc import Iterable

from grader.core.phrases import counted, format_number
from grader.core.records import WorkedStep
from grader.figures.kinds import GridFigure
from grader.grading.disclosure import CaseView, PartView, View
from grader.reports import (
    causes,
    console,
    listing,
    outline,
    pictures,
    text_maze,
    words,
    worked_step,
)
from grader.reports.causes import Cause
from grader.reports.console import Part, paragraph, say
from grader.reports.listing import Listing

_MOST_CAUSES = 4
_MOST_LINES = 6
_INDENT = 2


def print_check(view: View) -> None:
    """The causes come after the cases, so that they are what is left on the screen."""
    say((view.assignment.config.title, "bold"))
    for note in view.result.notes:
        paragraph(note, lead="Note: ")
    for part in view.parts:
        _print_part(part)
    found = causes.causes(view)
    for cause in found[:_MOST_CAUSES]:
        _print_cause(view, cause)
    if more := len(found[_MOST_CAUSES:]):
        say()
        say(f"The page that --open shows has {counted(more, 'more problem')}.")
    _print_fix(view.result.fix or "")
    _print_output(next((case for case in view.cases if case.falls_short), view.cases[0]))
    _print_verdict(view)


def _print_part(part: PartView) -> None:
    say()
    if part.part.name:
        say((part.part.title, "bold"))
    public = {table.name for table in part.part.mazes}
    passed = [case for case in part.cases if not (case.result.name in public or case.falls_short)]
    rows = [_row(case) for case in part.cases if len(passed) < 2 or case not in passed]
    if len(passed) > 1:
        together: list[Part] = [f"{len(passed)} practice cases", ("passed", "good"), "", "", ""]
        rows.insert(sum(case.result.name in public for case in part.cases), together)
    console.table(rows)


def _row(case: CaseView) -> list[Part]:
    result, failed = case.result, [one.name for one in outline.checks(case) if one.credit < 1]
    low = words.has_low_quality(result, case.part.scoring)
    return [
        result.name,
        (words.STATUSES[result.status].lower(), words.tone(result.status)),
        words.case_points(result),
        (f"quality {words.quality(result.quality)}" if low else "", "dim"),
        (f"checks not passed: {', '.join(failed)}" if failed else "", "dim"),
    ]


def _print_cause(view: View, cause: Cause) -> None:
    finding, about = cause.finding, causes.about(cause)
    kind = "note" if cause.is_advice else "error"
    say()
    paragraph(cause.headline, "bold", lead=f"{kind}: ")
    paragraph(about, indent=_INDENT, lead="in: ")
    _print_code(listing.of_cause(view, cause))
    for frame in reversed(cause.failure.frames[:-1] if cause.failure else ()):
        paragraph(f"called from {frame.place}", "dim", _INDENT)
    _print_quoted(cause.error)
    paragraph(cause.about_lines, indent=_INDENT)
    paragraph(finding.detail, indent=_INDENT)
    if finding.step:
        _print_step(finding.step)
    room = max((len(label) + 2 for label, _ in finding.evidence), default=0)
    for label, value in finding.evidence:
        paragraph(value, indent=_INDENT + 2, lead=label.ljust(room))
    if isinstance(figure := pictures.figure_for(cause), GridFigure):
        text_maze.print_policies(figure, _INDENT)
    paragraph(finding.hint, indent=_INDENT, lead="help: ")
    paragraph(cause.guess, indent=_INDENT, lead="look: ")
    _print_code(listing.of_guess(view, cause))
    for one in cause.symptoms:
        paragraph(f"{one.message} {one.hint}", indent=_INDENT, lead="on other cases: ")
    paragraph(causes.where(view, cause), "dim", _INDENT)


def _print_code(listings: Iterable[Listing]) -> None:
    for one in listings:
        say(("  --> ", "dim"), one.place)
        for number, text, marked in one.rows:
            say((f"  {'>' if marked else ' '}{number:4} | ", "bad" if marked else "dim"), text)


def _print_step(step: WorkedStep) -> None:
    expected, theirs = worked_step.results(step)
    say()
    paragraph(f"{worked_step.which(step)} {worked_step.what_happened(step)}", indent=_INDENT)
    if step.grid:
        text_maze.print_step(step, step.grid, _INDENT + 2)
    rows: list[list[Part]] = [
        [("The update is", "dim"), step.formula],
        [("which here is", "dim"), step.working],
        [("The right value is", "dim"), (expected, "good")],
        [("Your code got", "dim"), (theirs, "bad")],
    ]
    console.table([row for row in rows if row[1]], _INDENT + 2)
    say()


def _print_fix(diff: str) -> None:
    if diff:
        say()
        say(("With this change, your code passes every public case:", "bold"))
    for line in diff.splitlines():
        say(("  | ", "dim"), (line, {"+": "good", "-": "bad"}.get(line[:1], "")))


def _print_quoted(text: str) -> None:
    """The head and tail of a student's own text."""
    lines = text.strip("\n").splitlines()
    if len(lines) > _MOST_LINES + 1:
        half = _MOST_LINES // 2
        lines = [*lines[:half], "...", *lines[-half:]]
    for line in lines:
        say(("  | ", "dim"), line if len(line) <= 300 else f"{line[:300]}...")


def _print_output(case: CaseView) -> None:
    if case.output.strip():
        say()
        say((f"On {case.result.label}, your code printed:", "dim"))
        _print_quoted(case.output)


def _print_verdict(view: View) -> None:
    result, short = view.result, any(case.falls_short for case in view.cases)
    say()
    if result.score is None:
        say(("There is no result, because the grader or this computer failed.", "fault"))
    else:
        worth = f": {format_number(result.score)} of {counted(result.max_score, 'point')}"
        verdict = f"{outline.tally(view.cases)}{worth if result.max_score else ''}."
        say((verdict, "bad" if short else "good"))
    if any(map(outline.may_vary, view.cases)):
        paragraph(words.MAY_VARY)
    if short:
        paragraph("Add --open for a page with pictures, or --case NAME to run one case.", "dim")
    if any(case.result.attempts > 1 and not case.failure for case in view.cases):
        paragraph(outline.attempts_rule(view), "dim")
    paragraph(outline.hidden_worth(view))
