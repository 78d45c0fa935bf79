"""Groups a class by what went wrong, and picks an example of each mistake for a lecture."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from grader.core.results import CaseResult, Results, SubmissionResult
from grader.grading.disclosure import View
from grader.reports import causes, listing
from grader.reports.causes import UNEXPLAINED, VAGUE, Cause
from grader.reports.listing import Listing

_UNNAMED = "The result is wrong or too weak, and the grader has no name for the mistake."
_FAILURES = {
    "error": "The code crashed.",
    "timeout": "The code ran out of time.",
    "memory": "The code ran out of memory.",
    "invalid": "The code gave no valid answer.",
    "absent": "A file, function or class that the task asks for is missing.",
    "refused": "The files could not be graded.",
}


@dataclass(frozen=True)
class Mistake:
    code: str
    message: str
    students: int


@dataclass(frozen=True)
class Example:
    """With no name and nothing from a hidden run, so that it can be shown in class."""

    id: str
    cause: Cause
    code: list[Listing]
    is_public: bool
    """Whether the cause's particulars come from a public case."""


def mistakes_of(result: SubmissionResult) -> dict[str, str]:
    """The message of each thing that made a case fall short, by its code."""
    found: dict[str, str] = {}
    for part in dict.fromkeys(case.part for case in result.cases):
        short = [case for case in result.cases if case.part == part and case.falls_short]
        short = [case for case in short if case.status != "grader_error"]
        named = dict(one for case in short for one in _named(result, case))
        found |= named or ({UNEXPLAINED: _UNNAMED} if short else {})
    return found


def _failure_code(result: SubmissionResult, case: CaseResult) -> str:
    """The status, or for an invalid case which of three things went wrong."""
    if case.status == "invalid" and result.is_refused:
        return "refused"
    return "absent" if case.is_absent else case.status


def _named(result: SubmissionResult, case: CaseResult) -> Iterator[tuple[str, str]]:
    if (code := _failure_code(result, case)) in _FAILURES:
        yield code, _FAILURES[code]
    for finding in case.findings:
        if not (finding.staff_only or finding.code in VAGUE):
            yield finding.code, finding.message


def commonest(results: Results) -> list[Mistake]:
    """Each in the words that most of its students were told."""
    told = defaultdict[str, Counter[str]](Counter)
    for result in results.submissions:
        for code, message in mistakes_of(result).items():
            told[code][message] += len(result.student.people)
    found = (Mistake(code, one.most_common(1)[0][0], one.total()) for code, one in told.items())
    return sorted(found, key=lambda one: (one.code == UNEXPLAINED, -one.students, one.code))


class Examples:
    """Keeps the clearest example so far of each mistake, whatever the order of the class."""

    def __init__(self) -> None:
        self._best: dict[str, tuple[tuple[object, ...], View, Cause]] = {}

    def consider(self, view: View) -> None:
        own = mistakes_of(view.result)
        for cause in causes.causes(view) if own else ():
            finding = cause.finding
            code = UNEXPLAINED if finding.code in VAGUE else finding.code
            if cause.failure:
                code = _failure_code(view.result, cause.cases[0].result)
            has_code = bool(finding.lines or (cause.failure and cause.failure.frames))
            has_step = bool(finding.step and finding.step.public)
            rank = (
                not has_code,
                not has_step,
                cause.cases[0].result.hidden,
                len(own),
                view.result.id,
            )
            if code in own and (code not in self._best or rank < self._best[code][0]):
                self._best[code] = rank, view, cause

    def of(self, code: str) -> Example | None:
        if code not in self._best:
            return None
        _, view, cause = self._best[code]
        is_public = not cause.cases[0].result.hidden
        return Example(view.result.id, cause, listing.of_cause(view, cause), is_public)
