"""Words and numbers as every report writes them."""

from collections.abc import Sequence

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


def points(value: float) -> str:
    return f"{value + 0.0:.2f}".rstrip("0").removesuffix(".")


def case_points(case: CaseResult) -> str:
    """Empty for a case that is worth nothing."""
    if not case.max_points:
        return ""
    return f"{'?' if case.points is None else points(case.points)} / {points(case.max_points)}"


def check_points(check: Check) -> str:
    """The credit as a percentage, where no points are at stake."""
    if not check.max_points:
        return f"{int(check.credit * 100 + 1e-9)}%"
    return f"{points(check.points)} / {points(check.max_points)}"


def quality(value: float | None) -> str:
    """Rounded down, so that a near miss never reads as the threshold itself."""
    if value is None:
        return ""
    return f"{(value * 1000 + 1e-7) // 1 / 1000:.3f}" if value > -10 else f"{value:.3g}"


def signed(value: float) -> str:
    """Points that are added or taken away; empty for none."""
    return "" if not value else ("+" if value > 0 else "\u2212") + points(abs(value))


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


def counted(number: float, noun: str) -> str:
    amount = f"{number:,}" if isinstance(number, int) else points(number)
    return f"{amount} {noun}{'' if amount == '1' else 's'}"


def joined(names: Sequence[str], most: int = 8) -> str:
    """Such as `a, b and c`, or `a, b and 5 more`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
