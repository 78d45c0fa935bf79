"""The figures of a class. Like `grades.csv`, they count each member of a team."""

import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from grader.core.phrases import format_number
from grader.core.results import Results, SubmissionResult

_BINS = 10


@dataclass(frozen=True)
class CaseRate:
    label: str
    hidden: bool
    passed: int
    partial: int
    graded: int
    """0 for a void case."""


def by_person(results: Results) -> Iterator[SubmissionResult]:
    """Each submission, once for everyone who gets its grade."""
    return (one for one in results.submissions for _ in one.student.people)


def scores(results: Results) -> list[float]:
    return [one.score for one in by_person(results) if one.score is not None]


def max_score(results: Results) -> float:
    return max((one.max_score for one in results.submissions), default=0.0)


def statistics_of(results: Results) -> dict[str, str]:
    """Empty when nobody has a score."""
    if not (known := scores(results)):
        return {}
    top = max_score(results)
    return {
        "median": format_number(statistics.median(known)),
        "mean": format_number(statistics.fmean(known)),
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
    for column in zip(*(one.cases for one in by_person(results)), strict=True):
        seen = Counter(case.status for case in column)
        graded = len(column) - seen["skipped"] - seen["grader_error"]
        first = column[0]
        rates.append(CaseRate(first.label, first.hidden, seen["passed"], seen["partial"], graded))
    return rates
