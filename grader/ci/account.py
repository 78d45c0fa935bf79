"""One case's result as plain text, for systems that show a message for each test."""

from collections.abc import Iterator
from dataclasses import replace

from grader.core.results import CaseResult
from grader.grading.disclosure import CaseView, View
from grader.intake.names import printable
from grader.reports import story, words

_MOST_QUOTED = 2000


def headline(case: CaseResult) -> str:
    quality = "" if case.quality is None else f", quality {words.quality(case.quality)}"
    return words.STATUSES[case.status] + quality


def account(view: View, case: CaseView) -> str:
    """Holds only what `view` does, so a student's view gives text that they may see."""
    lines = [f"{headline(case.result)}."]
    for cause in story.causes(replace(view, cases=(case,))):
        lines += ["", *_explained(cause)]
    if case.output.strip() and story.falls_short(case.result):
        lines += ["", "It printed:", *_quoted(case.output)]
    # A GitHub runner obeys `##[command]` anywhere in a line of its log.
    return "\n".join(map(printable, lines)).replace("##[", "## [")


def _explained(cause: story.Cause) -> Iterator[str]:
    yield " ".join(filter(None, (cause.message, cause.detail)))
    for frame in cause.frames:
        yield f"  at {frame.place}"
        yield from _quoted("".join(frame.source[frame.line - frame.first_line :][:1]).strip())
    yield from _quoted(cause.error)
    yield from (f"  {label}: {value}" for label, value in cause.evidence)
    if cause.hint:
        yield f"Try: {cause.hint}"


def _quoted(text: str) -> list[str]:
    """The margin keeps a student's line from starting a workflow command."""
    return [f"  | {line}" for line in text[-_MOST_QUOTED:].expandtabs(4).splitlines()]
