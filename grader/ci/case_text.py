"""One case's result as plain text, for systems that show a message for each test."""

from collections.abc import Iterator

from grader.core.phrases import printable
from grader.core.records import WorkedStep
from grader.core.results import CaseResult
from grader.grading.disclosure import CaseView, View
from grader.reports import causes, listing, words, worked_step

_MOST_QUOTED = 2000


def headline(case: CaseResult) -> str:
    return words.STATUSES[case.status]


def explanation(view: View, case: CaseView) -> str:
    """Holds only what `view` does, so a student's view gives text that they may see."""
    lines = [f"{headline(case.result)}."]
    for cause in causes.causes(view.of_case(case)):
        lines += ["", *_explained(view, cause)]
    if case.falls_short and view.result.fix:
        lines += ["", "With this change, your code passes every public case:"]
        lines += _quoted(view.result.fix)
    if case.falls_short and case.output.strip():
        lines += ["", "Your code printed:", *_quoted(case.output)]
    # A GitHub runner obeys `##[command]` anywhere in a line of its log.
    return "\n".join(map(printable, lines)).replace("##[", "## [")


def _explained(view: View, cause: causes.Cause) -> Iterator[str]:
    finding = cause.finding
    yield ": ".join(filter(None, (finding.subject, cause.headline)))
    yield from _marked(listing.of_cause(view, cause))
    for frame in reversed(cause.failure.frames[:-1] if cause.failure else ()):
        yield f"  called from {frame.place}"
    yield from _quoted(cause.error)
    yield from (f"  {text}" for text in (cause.about_lines, finding.detail) if text)
    yield from _worked(finding.step) if finding.step else ()
    yield from (f"  {label}: {value}" for label, value in finding.evidence)
    if finding.hint:
        yield f"What to do: {finding.hint}"
    if cause.guess:
        yield f"Where to look: {cause.guess}"
    yield from _marked(listing.of_guess(view, cause))


def _marked(listings: list[listing.Listing]) -> Iterator[str]:
    for one in listings:
        yield f"  at {one.place}"
        yield from (f"  | {row.text}" for row in one.rows if row.marked)


def _worked(step: WorkedStep) -> Iterator[str]:
    yield f"  {worked_step.which(step)} {worked_step.what_happened(step)}"
    if step.formula:
        yield f"  The update is {step.formula}, which here is {step.working}."
    yield "  The result should be {}. Your code got {}.".format(*worked_step.results(step))


def _quoted(text: str) -> list[str]:
    """The margin keeps a student's line from starting a workflow command."""
    return [f"  | {line}" for line in text[-_MOST_QUOTED:].expandtabs(4).splitlines()]
