"""The sheet in which staff grant extensions, award points by hand and override scores."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from grader.core.dates import instant, parse_due
from grader.core.errors import UsageError
from grader.core.phrases import format_number, quoted
from grader.core.saving import save
from grader.core.student import Student
from grader.course.deadline import Deadline
from grader.course.enrolment import STUDENT_HEADINGS, Enrolment
from grader.course.sheet import (
    Columns,
    Row,
    Sheet,
    as_text,
    csv_text,
    heading_key,
    parse_number,
    read_sheet,
)

_COLUMNS: Columns = {
    "student": STUDENT_HEADINGS,
    "extension": ("extension",),
    "manual_points": ("manual points", "manual"),
    "override": ("override",),
    "comment": ("comment", "comments"),
    "reviewed": ("reviewed",),
}
_FOR_STAFF = re.compile(
    r"((staff|internal|private|my|ta) )?(note|remark|reason|memo)s?|(full|first|last|student) ?name"
    r"|surname|e ?mail( address)?|group|team|section"
)
_DAYS = re.compile(r"\+?([0-9]+(?:[.,][0-9]+)?)\s*(?:d|days?)?", re.I)
_LONGEST_EXTENSION = 366  # days; a spreadsheet's serial number for a date is far above it


@dataclass(frozen=True)
class Decision:
    """What staff decided for one submission. `extension` is its new due time."""

    extension: datetime | None = None
    manual_points: float | None = None
    override: float | None = None
    comment: str = ""
    reviewed: str = ""
    """Staff's own record that they have looked at a flag. Students never see it."""


class Decisions(NamedTuple):
    by_id: dict[str, Decision]
    notes: list[str]
    """For staff: the rows that do not apply, because their students were removed."""


def read_decisions(
    path: Path, enrolment: Enrolment, deadline: Deadline | None, manual_points: float
) -> Decisions:
    """Several rows may concern one submission if they agree."""
    sheet = read_sheet(path, _COLUMNS)
    _check_columns(sheet)
    shortened = _shortened_ids(sheet, enrolment)
    decisions: dict[str, Decision] = {}
    notes = []
    for row in sheet.rows:
        decision = _decision(row, deadline, manual_points)
        if decision == Decision():
            continue
        if other := shortened.get(row.text("student")):
            raise row.error(
                f"{quoted(row.text('student'))} may be {quoted(other)} with its zeros dropped by a "
                "spreadsheet. Format the column as text, and give both students a row"
            )
        if student_id := enrolment.find(row):
            decisions[student_id] = _combined(decisions.get(student_id, Decision()), decision, row)
        elif enrolment.is_removed(row):
            notes.append(
                f"Row {row.number} of the adjustments is not applied, because you removed "
                f"{quoted(row.text('student'))} from the class."
            )
        elif decision.override is not None or decision.manual_points:
            raise row.error(f"{quoted(row.text('student'))} has no submission to give points to")
    return Decisions(decisions, notes)


def _shortened_ids(sheet: Sheet, enrolment: Enrolment) -> dict[str, str]:
    """Ids like `7`, where `007` is another student, whose row now seems to say `7` too."""
    ids = {student.id for student in enrolment.students}
    absent = ids.difference(row.text("student") for row in sheet.rows)
    repeats = Counter(row.text("student") for row in sheet.rows)
    pairs = {id.lstrip("0"): id for id in absent if id.isdecimal()}
    return {short: id for short, id in pairs.items() if short in ids and repeats[short] > 1}


def write_blank_sheet(path: Path, students: Sequence[Student]) -> None:
    """Write a sheet with a row for each student, unless `path` exists: staff's work is kept."""
    student, *decided = _COLUMNS
    rows = [[as_text(s.id), as_text(s.name), *[""] * len(decided)] for s in students]
    if not path.exists():
        save(path, csv_text([[student, "name", *decided], *rows]).encode("utf-8-sig"))


def is_blank(path: Path) -> bool:
    _, *decided = _COLUMNS
    return not any(row.text(name) for row in read_sheet(path, _COLUMNS).rows for name in decided)


def _check_columns(sheet: Sheet) -> None:
    """A mistyped heading must not quietly drop everyone's points."""
    student, *decided = _COLUMNS
    sheet.require(student)
    for index, heading in enumerate(sheet.header):
        key = heading_key(heading)
        is_for_staff = key in STUDENT_HEADINGS or _FOR_STAFF.fullmatch(key)
        is_known = index in sheet.positions.values() or is_for_staff
        if not is_known and any(row.cells[index].strip() for row in sheet.rows):
            raise UsageError(
                f"{sheet.path}: column {index + 1}, {quoted(heading)}, is not one of "
                f"{', '.join(_COLUMNS)}. Head it `notes` to have it ignored."
            )
    sheet.require(*decided)


def _decision(row: Row, deadline: Deadline | None, manual_points: float) -> Decision:
    decision = Decision(
        extension=row.parsed("extension", lambda text: _extension(text, deadline)),
        manual_points=row.parsed("manual_points", lambda text: _manual(text, manual_points)),
        override=row.parsed("override", _points),
        comment=row.text("comment"),
        reviewed=row.text("reviewed"),
    )
    if decision.override is not None and not decision.comment:
        raise row.error("an override needs a comment, which the student will see")
    return decision


def _points(text: str) -> float:
    if (points := parse_number(text)) < 0:
        raise ValueError("is negative")
    return round(points, 2)


def _manual(text: str, most: float) -> float:
    if (points := _points(text)) > most:
        raise ValueError(f"is more than the assignment's manual_points, {format_number(most)}")
    return points


def _extension(text: str, deadline: Deadline | None) -> datetime:
    if deadline is None:
        raise ValueError("needs a [deadline] in assignment.toml")
    if match := _DAYS.fullmatch(text):
        if (days := parse_number(match[1])) > _LONGEST_EXTENSION:
            raise ValueError("is too many days. Write a date as 2027-03-14")
        return deadline.days_after(deadline.due_at, days)
    if (due := instant(parse_due(text), deadline.zone)) < deadline.due_at:
        raise ValueError("is before the deadline")
    return due


def _combined(earlier: Decision, later: Decision, row: Row) -> Decision:
    given: dict[str, Any] = {}
    for name in (field.name for field in fields(Decision)):
        old, new = getattr(earlier, name), getattr(later, name)
        if isinstance(old, str):
            given[name] = " ".join(dict.fromkeys(filter(None, (old, new))))
        elif None in (old, new) or old == new:
            given[name] = old if new is None else new
        else:
            raise row.error(f"{name} {quoted(row.text(name))} contradicts an earlier row")
    return Decision(**given)
