"""What every export yields, and the feedback pages that some of them carry."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from grader.core.results import Results, SubmissionResult

Pages = Callable[[str], bytes]
"""Gives the feedback page for a submission's id."""

File = tuple[str, bytes]

CANVAS_SHEET, MOODLE_SHEET, MOODLE_PAGES = "canvas.csv", "moodle.csv", "moodle-feedback.zip"
MAIL_FOLDER, JUNIT = "mail", "junit.xml"


@dataclass(frozen=True)
class Export:
    """Files by path within the exports folder, made one at a time, and who is not in them."""

    files: Iterable[File]
    people: int
    left_out: list[str]
    notes: Sequence[str] = ()


def scored(results: Results) -> tuple[list[SubmissionResult], list[str]]:
    """The submissions that have a score, and a line for each that has none."""
    unscored = [s.id for s in results.submissions if s.score is None]
    left_out = [f"{name}: no score, after a fault of the grader" for name in unscored]
    return [s for s in results.submissions if s.score is not None], left_out
