"""One column of a Canvas gradebook, ready to import."""

from pathlib import Path

from grader.core.errors import UsageError
from grader.core.phrases import listed, quoted
from grader.core.results import Results
from grader.course.roster import canvas_assignments, read_roster
from grader.course.sheet import Sheet, heading_key
from grader.exports.export import CANVAS_SHEET, Export
from grader.exports.gradebook import Gradebook, grade_for


def export_canvas(
    results: Results, gradebook: Path, *, column: str | None = None, scale: bool | None = None
) -> Export:
    """Fill the column with this title or id; by default the one titled like the assignment."""
    roster = read_roster(gradebook)
    if roster.system != "canvas":
        raise UsageError(f"{gradebook} lacks a Canvas gradebook's Student, ID and Section columns.")
    position = _position(roster.sheet, column, results.title)
    maximum = _points_possible(roster.sheet, position)
    book, filled = Gradebook(results, roster), 0
    for entry in book.entries():
        if entry.enrolled.row.cells[position].strip().upper() == "EX":
            book.skip(entry.enrolled, "excused in Canvas")
            continue
        book.put(entry.enrolled, position, grade_for(entry, maximum, scale))
        filled += 1
    return Export([(CANVAS_SHEET, book.to_csv())], filled, book.left_out, book.notes)


def _position(sheet: Sheet, column: str | None, title: str) -> int:
    assignments = canvas_assignments(sheet)
    wanted = heading_key(column or title)
    found = [
        position
        for position, names in assignments.items()
        if wanted in map(heading_key, (*names, sheet.header[position]))
    ]
    if not found and not column and len(assignments) == 1:
        found = [position for position in assignments if _is_ungraded(sheet, position)]
    if len(found) != 1:
        headings = listed((sheet.header[position] for position in assignments), most=40)
        columns = "several columns" if found else "no column"
        raise UsageError(
            f"{sheet.path} has {columns} for {quoted(column or title)}. "
            + (f"Pass --column with one of {headings}." if headings else "Create it in Canvas.")
        )
    return found[0]


def _is_ungraded(sheet: Sheet, position: int) -> bool:
    return not any(row.cells[position].strip() for row in sheet.rows if row.text("id"))


def _points_possible(sheet: Sheet, position: int) -> str:
    rows = (row for row in sheet.rows if heading_key(row.cells[0]) == "points possible")
    return next((row.cells[position].strip() for row in rows), "")
