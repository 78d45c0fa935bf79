"""The words for statuses, points and qualities that every report shares."""

from grader.core.phrases import format_number
from grader.core.results import CaseResult, Check
from grader.core.settings import Scoring

STATUSES = {
    "passed": "Passed",
    "partial": "Partly passed",
    "failed": "Failed",
    "error": "Crashed",
    "timeout": "Out of time",
    "memory": "Out of memory",
    "invalid": "No valid answer",
    "skipped": "Withdrawn",
    "grader_error": "Grader failed",
}
ADJUSTMENTS = {
    "late": "Late penalty",
    "extension": "Extension",
    "manual": "Points from staff",
    "override": "Score set by staff",
    "kept": "Earlier score kept",
}
MAY_VARY = (
    "This run depended on the speed of the computer, so another one may give a different result."
)
_TONES = {"passed": "good", "partial": "part", "skipped": "void", "grader_error": "fault"}
MARKS = {"good": "✓", "part": "◐", "bad": "✕", "void": "\u2013", "fault": "!"}


def tone(status: str) -> str:
    """One of the keys of `MARKS`."""
    return _TONES.get(status, "bad")


def case_points(case: CaseResult) -> str:
    """Empty for a case that is worth nothing."""
    if not case.max_points:
        return ""
    earned = "?" if case.points is None else format_number(case.points)
    return f"{earned} / {format_number(case.max_points)}"


def check_points(check: Check) -> str:
    """The credit as a percentage, where no points are at stake."""
    if not check.max_points:
        return f"{int(check.credit * 100 + 1e-9)}%"
    return f"{format_number(check.points)} / {format_number(check.max_points)}"


def quality(value: float | None) -> str:
    """Rounded down, so that a near miss never reads as the threshold itself."""
    if value is None:
        return ""
    return f"{(value * 1000 + 1e-7) // 1 / 1000:.3f}" if value > -10 else f"{value:.3g}"


def signed(value: float) -> str:
    """Points that are added or taken away; empty for none."""
    return "" if not value else ("+" if value > 0 else "\u2212") + format_number(abs(value))


def has_low_quality(case: CaseResult, scoring: Scoring) -> bool:
    """Whether its quality is part of why it fell short. A right method passes at any quality."""
    return case.falls_short and case.quality is not None and case.quality < scoring.full_at


def quality_sentence(case: CaseResult, scoring: Scoring) -> str:
    """Empty unless the quality is low."""
    if not has_low_quality(case, scoring):
        return ""
    return (
        f"The quality of your result is {quality(case.quality)}, where 1 is the best possible and "
        f"{scoring.full_at:g} is enough."
    )
