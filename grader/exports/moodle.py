"""Moodle's offline grading worksheet, filled in, and its zip of feedback files."""

import html
import io
import re
import zipfile
from pathlib import Path

from grader.core.errors import UsageError
from grader.core.results import Results
from grader.course.roster import read_roster
from grader.course.sheet import format_number, parse_number
from grader.exports.export import Export, Pages
from grader.exports.gradebook import Entry, Gradebook, grade_for

_SIGNATURE = "Autograder:"
_OURS_TO_WRITE = re.compile(rf"$|(<p[^>]*>)?{_SIGNATURE}")


def export_moodle(
    results: Results, worksheet: Path, pages: Pages, *, scale: bool | None = None
) -> Export:
    """Fill each grade, and each feedback comment that staff have not written themselves."""
    roster = read_roster(worksheet)
    if roster.system != "moodle":
        raise UsageError(
            f"{worksheet} has no Identifier column with cells like `Participant 123`. "
            "Download the grading worksheet with Moodle set to English."
        )
    roster.sheet.require("grade")
    book = Gradebook(results, roster)
    filled = [entry for entry in book.entries() if _fill(book, entry, scale)]
    files = [("moodle.csv", book.to_csv()), ("moodle-feedback.zip", _feedback_zip(filled, pages))]
    return Export(files, len(filled), book.left_out)


def _fill(book: Gradebook, entry: Entry, scale: bool | None) -> bool:
    """False for a grade that Moodle would drop without a word."""
    row = entry.enrolled.row
    maximum = row.text("maximum grade")
    grade = grade_for(entry, maximum, scale)
    if row.text("grade can be changed").lower() == "no":
        book.skip(entry.enrolled, "the grade is locked in Moodle")
        return False
    if maximum and parse_number(grade) > parse_number(maximum):
        book.skip(entry.enrolled, f"{grade} is above Moodle's maximum of {maximum}")
        return False
    book.put(entry.enrolled, row.positions["grade"], grade)
    if "feedback comments" in row.positions and _OURS_TO_WRITE.match(row.text("feedback comments")):
        book.put(entry.enrolled, row.positions["feedback comments"], _comment(entry))
    return True


def _comment(entry: Entry) -> str:
    """Moodle shows the comment as HTML."""
    total = f"{format_number(entry.score)} of {format_number(entry.submission.max_score)}."
    remarks = (change.comment for change in entry.submission.adjustments if change.comment)
    return html.escape(" ".join([_SIGNATURE, total, *remarks]), quote=False)


def _feedback_zip(entries: list[Entry], pages: Pages) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry in entries:
            # Moodle splits the folder's name on underscores and goes by the number alone.
            person = entry.enrolled.person
            name = " ".join(re.findall(r"[^\W_]+", person.name[:60])) or "Participant"
            path = f"{name}_{person.lms_id}_assignsubmission_file_/feedback.html"
            archive.writestr(path, pages(entry.submission.id))
    return buffer.getvalue()
