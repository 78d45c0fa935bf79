"""What a class's results mean: its scores, its hard cases, and who deserves a look."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from grader.core.results import Results, SubmissionResult
from grader.reports import words

_BINS = 10
_BAD_ON_HIDDEN = 0.5
"""The share of the hidden points below which passing every public case is worth a look."""
_FAILURES = {
    "error": "The submission crashed.",
    "timeout": "The submission ran out of time.",
    "memory": "The submission ran out of memory.",
    "invalid": "The submission was refused, or gave no valid answer.",
}


@dataclass(frozen=True)
class Group:
    """Students who have something in common."""

    title: str
    text: str
    students: list[SubmissionResult]


@dataclass(frozen=True)
class CaseRate:
    name: str
    hidden: bool
    passed: int
    partial: int
    graded: int
    """0 for a void case."""


def scores(results: Results) -> list[float]:
    return [one.score for one in results.submissions if one.score is not None]


def max_score(results: Results) -> float:
    return max((one.max_score for one in results.submissions), default=0.0)


def statistics_of(results: Results) -> dict[str, str]:
    """Empty when nobody has a score."""
    if not (known := scores(results)):
        return {}
    top = max_score(results)
    return {
        "median": words.points(statistics.median(known)),
        "mean": words.points(statistics.fmean(known)),
        "full marks": f"{sum(score >= top for score in known):,}",
        "zero": f"{sum(score <= 0 for score in known):,}",
    }


def histogram(results: Results) -> list[tuple[float, int]]:
    """Each bin's lowest score, and its count. Full marks have the last bin to themselves."""
    if not (top := max_score(results)):
        return []
    bins = (min(max(int(score / top * _BINS + 1e-9), 0), _BINS) for score in scores(results))
    counts = Counter(bins)
    return [(top * index / _BINS, counts[index]) for index in range(_BINS + 1)]


def case_rates(results: Results) -> list[CaseRate]:
    """A fault of the grader counts neither way."""
    rates = []
    for column in zip(*(one.cases for one in results.submissions), strict=True):
        seen = Counter(case.status for case in column)
        graded = len(column) - seen["skipped"] - seen["grader_error"]
        first = column[0]
        rates.append(CaseRate(first.name, first.hidden, seen["passed"], seen["partial"], graded))
    return rates


def problems(submission: SubmissionResult) -> dict[str, str]:
    """The message of each finding by its code, and of each failure by its status."""
    found = {}
    for case in submission.cases:
        if case.status in _FAILURES:
            found[str(case.status)] = _FAILURES[case.status]
        found |= {finding.code: finding.message for finding in case.findings}
    return found


def commonest(results: Results) -> list[Group]:
    """Each problem with the students who have it, the commonest first."""
    students, messages = defaultdict(list), defaultdict[str, Counter[str]](Counter)
    for submission in results.submissions:
        for code, message in problems(submission).items():
            students[code].append(submission)
            messages[code][message] += 1
    groups = (Group(code, messages[code].most_common(1)[0][0], students[code]) for code in students)
    return sorted(groups, key=lambda group: (-len(group.students), group.title))


def to_look_at(results: Results) -> list[Group]:
    groups = (
        Group(title, text, list(filter(applies, results.submissions)))
        for title, text, applies in _REASONS_TO_LOOK
    )
    return [group for group in groups if group.students]


def _only_good_in_public(submission: SubmissionResult) -> bool:
    cases = [case for case in submission.cases if case.status != "skipped"]
    public = {case.status for case in cases if not case.hidden}
    hidden = [case for case in cases if case.hidden and case.points is not None]
    earned = sum(case.points or 0.0 for case in hidden)
    return public == {"passed"} and earned < _BAD_ON_HIDDEN * sum(c.max_points for c in hidden)


_REASONS_TO_LOOK: list[tuple[str, str, Callable[[SubmissionResult], bool]]] = [
    (
        "Grader faults",
        "The grader or its machine failed. Grade again to retry these runs.",
        lambda one: any(case.status == "grader_error" for case in one.cases),
    ),
    (
        "Above the maximum",
        "An override gives more than the assignment is worth.",
        lambda one: (one.score or 0) > one.max_score,
    ),
    (
        "Flagged for staff",
        "They have a finding that the student is not shown.",
        lambda one: any(finding.staff_only for case in one.cases for finding in case.findings),
    ),
    (
        "Good on public cases, bad on hidden ones",
        "They pass every public case and earn under half of the hidden points.",
        _only_good_in_public,
    ),
    (
        "May vary",
        words.MAY_VARY,
        lambda one: any(case.may_vary for case in one.cases),
    ),
    (
        "On a threshold",
        "A case's quality is within a hair of where points begin or become full.",
        lambda one: any(case.near_threshold for case in one.cases),
    ),
]
