"""Moodle's offline grading worksheet, filled in, and its zip of feedback files."""

import html
import json
import re
from contextlib import suppress
from pathlib import Path

from grader.core.errors import UsageError
from grader.core.phrases import format_number, listed
from grader.core.results import Results
from grader.course.roster import Roster, read_roster
from grader.course.sheet import Row, parse_number
from grader.exports.export import MOODLE_PAGES, MOODLE_SHEET, Export, Pages
from grader.exports.gradebook import Entry, Gradebook, grade_for
from grader.exports.moodle_pages import feedback_zip

RECORD = ".moodle.json"
"""The grades of the last export, each with the time of the worksheet's row that it went into."""

_MODIFIED = "last modified (grade)"
_SIGNATURE = "Autograder:"
_OURS_TO_WRITE = re.compile(rf"$|(<p[^>]*>)?{_SIGNATURE}")
_STALE = (
    "Moodle skips each row whose grade has changed there since you downloaded this worksheet. If "
    'any has, download a fresh worksheet and export again, or tick "Allow updating records that '
    'have been modified more recently in Moodle". Upload the worksheet before the feedback files.'
)


def export_moodle(
    results: Results,
    worksheet: Path,
    pages: Pages,
    *,
    scale: bool | None = None,
    record: bytes = b"",
) -> Export:
    """Fill each grade, and each feedback comment that staff have not written themselves."""
    roster = _read(worksheet)
    book = Gradebook(results, roster)
    filled = [entry for entry in book.entries() if _fill(book, entry, scale)]
    written = {
        entry.enrolled.label: [entry.enrolled.row.text(_MODIFIED), format_number(entry.score)]
        for entry in filled
    }
    has_teams = "group" in roster.sheet.positions or any(map(_is_named_after_team, filled))
    files = [
        (MOODLE_SHEET, book.to_csv()),
        (MOODLE_PAGES, feedback_zip(book, filled, pages, has_teams)),
        (RECORD, json.dumps(written).encode()),
    ]
    notes = [*book.notes, *_regraded_on_one_worksheet(record, written), _STALE]
    return Export(files, len(filled), book.left_out, notes)


def _read(worksheet: Path) -> Roster:
    roster = read_roster(worksheet)
    if roster.system != "moodle":
        raise UsageError(
            f"{worksheet} has no Identifier column with cells like `Participant 123`. "
            "Download the grading worksheet with Moodle set to English."
        )
    roster.sheet.require("grade")
    roster.sheet.require(_MODIFIED)  # Moodle refuses a worksheet without it.
    return roster


def _is_named_after_team(entry: Entry) -> bool:
    student = entry.submission.student
    return student.system == "moodle" and bool(student.members)


def _fill(book: Gradebook, entry: Entry, scale: bool | None) -> bool:
    """False for a grade that Moodle would drop without a word."""
    row = entry.enrolled.row
    try:
        grade = _accepted(row, grade_for(entry, row.text("maximum grade"), scale))
    except ValueError as reason:
        book.skip(entry.enrolled, str(reason))
        return False
    book.put(entry.enrolled, row.positions["grade"], grade)
    if "feedback comments" in row.positions and _OURS_TO_WRITE.match(row.text("feedback comments")):
        book.put(entry.enrolled, row.positions["feedback comments"], _comment(entry))
    return True


def _accepted(row: Row, grade: str) -> str:
    """The grade as Moodle takes it for this row. A `ValueError` says why it would not."""
    maximum = row.text("maximum grade")
    if row.text("grade can be changed").lower() == "no":
        raise ValueError("the grade is locked in Moodle")
    if maximum and parse_number(grade) > parse_number(maximum):
        raise ValueError(f"{grade} is above Moodle's maximum of {maximum}")
    items = [item.strip() for item in row.text("scale").splitlines()]
    for item in items:
        with suppress(ValueError):
            if parse_number(item) == parse_number(grade):
                return item
    if items:
        raise ValueError(f"{grade} is not on Moodle's scale, which has {listed(items)}")
    return grade


def _comment(entry: Entry) -> str:
    """Moodle shows the comment as HTML."""
    total = f"{format_number(entry.score)} of {format_number(entry.submission.max_score)}."
    remarks = (change.comment for change in entry.submission.adjustments if change.comment)
    return html.escape(" ".join([_SIGNATURE, total, *remarks]), quote=False)


def _regraded_on_one_worksheet(record: bytes, written: dict[str, list[str]]) -> list[str]:
    """Uploading an export makes its worksheet stale, which is how a regrade gets lost."""
    try:
        before = json.loads(record)
    except ValueError:  # There was no earlier export.
        return []
    changed = [
        person
        for person, (modified, grade) in written.items()
        if person in before and before[person][0] == modified and before[person][1] != grade
    ]
    note = (
        f"This worksheet was already exported with other grades for {listed(changed)}. If you "
        "uploaded that export, the worksheet is stale, and Moodle will skip their new grades."
    )
    return [note] if changed else []
