"""Reasons for staff to look at a submission. None of them changes a score."""

from collections.abc import Callable
from typing import NamedTuple

from grader.core.results import SubmissionResult

_BAD_ON_HIDDEN = 0.5
"""The share of the hidden points below which passing every public case is worth a look."""


class Flag(NamedTuple):
    key: str
    title: str
    text: str


FAULT = Flag(
    "grader-fault",
    "Grader faults",
    "The grader or its machine failed, so there is no score. Regrade to try these runs again.",
)
UNMATCHED = Flag(
    "not-on-roster",
    "Submitted, but not on the roster",
    "Nobody on the roster matches this hand-in. Correct the roster, or remove the student.",
)


def flags_of(result: SubmissionResult, is_unmatched: bool) -> list[Flag]:
    raised = [flag for flag, applies in _RULES if applies(result)]
    return [*raised, UNMATCHED] if is_unmatched else raised


def _only_good_in_public(result: SubmissionResult) -> bool:
    cases = [case for case in result.cases if case.status != "skipped"]
    public = {case.status for case in cases if not case.hidden}
    hidden = [case for case in cases if case.hidden and case.points is not None]
    earned = sum(case.points or 0.0 for case in hidden)
    return public == {"passed"} and earned < _BAD_ON_HIDDEN * sum(c.max_points for c in hidden)


_RULES: list[tuple[Flag, Callable[[SubmissionResult], bool]]] = [
    (FAULT, lambda one: any(case.status == "grader_error" for case in one.cases)),
    (
        Flag(
            "refused",
            "The files could not be graded",
            "No code was run, so the cases earned nothing. The student's page says why. If you "
            "accept the work, put the files right and grade them into this folder.",
        ),
        lambda one: one.is_refused,
    ),
    (
        Flag(
            "above-maximum",
            "Above the maximum",
            "An override gives more points than the assignment is worth.",
        ),
        lambda one: (one.score or 0) > one.max_score,
    ),
    (
        Flag(
            "finding",
            "A finding for staff only",
            "The grader noticed something that it does not tell the student. Read their code "
            "before you act on it.",
        ),
        lambda one: any(finding.staff_only for case in one.cases for finding in case.findings),
    ),
    (
        Flag(
            "only-public",
            "Good on public cases, bad on hidden ones",
            "The code passes every public case and earns under half of the hidden points. It may "
            "be written for the public mazes only.",
        ),
        _only_good_in_public,
    ),
    (
        Flag(
            "may-vary",
            "The result may vary",
            "A run depended on the speed of the computer, so another one may give another score.",
        ),
        lambda one: any(case.may_vary for case in one.cases),
    ),
    (
        Flag(
            "threshold",
            "Close to a threshold",
            "On some case, the quality is within 0.005 of the least that earns any points, or of "
            "the least that earns them all.",
        ),
        lambda one: any(case.near_threshold for case in one.cases),
    ),
]
