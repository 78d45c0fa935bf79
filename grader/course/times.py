"""When each submission arrived, and the extensions that staff granted in Moodle."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

from grader.core.dates import parse_time, readings
from grader.core.errors import UsageError
from grader.core.student import Student
from grader.course.deadline import Deadline
from grader.course.enrolment import STUDENT_HEADINGS, Enrolment
from grader.course.roster import SUBMITTED
from grader.course.sheet import Columns, Row, read_sheet

_COLUMNS: Columns = {
    "student": STUDENT_HEADINGS,
    "submitted": (*SUBMITTED, "time", "timestamp", "date"),
}
# Moodle joins the lines of a status with " - ", or with line breaks in early versions.
_EXTENSION = re.compile(r"Extension granted until:\s*(.*?)\s*(?: -(?: |$)|$)", re.M | re.I)


def submission_times(
    enrolment: Enrolment, sheet: Path | None, deadline: Deadline | None
) -> dict[str, datetime]:
    """The known times by student id, in the course's zone if there is a deadline.

    The times sheet comes first, then the download, then the roster.
    """
    given = _from_sheet(sheet, enrolment, deadline) if sheet else {}
    times = {
        s.id: given.get(s.id) or _delivered(s, enrolment, deadline) for s in enrolment.students
    }
    return {student_id: time for student_id, time in times.items() if time}


def granted_extensions(enrolment: Enrolment, deadline: Deadline) -> dict[str, datetime]:
    """The due times in a Moodle worksheet's Status. A team has the latest of its members'."""
    dues = {
        student_id: [due for one in authors if (due := _extension_in(one.enrolled.row, deadline))]
        for student_id, authors in enrolment.authors.items()
    }
    return {id: max(own) for id, own in dues.items() if own and max(own) > deadline.due_at}


def _extension_in(row: Row, deadline: Deadline) -> datetime | None:
    def parse(status: str) -> datetime | None:
        match = _EXTENSION.search(status)
        return readings(parse_time(match[1]), deadline.zone)[-1] if match else None

    return row.parsed("status", parse)


def _from_sheet(path: Path, enrolment: Enrolment, deadline: Deadline | None) -> dict[str, datetime]:
    sheet = read_sheet(path, _COLUMNS)
    sheet.require("student")
    sheet.require("submitted")
    times = defaultdict(list)
    for row in sheet.rows:
        if (time := _time_in(row, deadline)) and (student_id := enrolment.find(row)):
            times[student_id].append(time)
    return {student_id: max(own, key=_sortable) for student_id, own in times.items()}


def _delivered(
    student: Student, enrolment: Enrolment, deadline: Deadline | None
) -> datetime | None:
    if deadline is None:
        return student.submitted_at
    if student.submitted_at is None:
        rows = (author.enrolled.row for author in enrolment.authors.get(student.id, ()))
        return max(filter(None, (_time_in(row, deadline) for row in rows)), default=None)
    try:
        return _placed(student.submitted_at, deadline)
    except ValueError as error:
        raise UsageError(f"The time at which {student.id} handed in {error}.") from None


def _time_in(row: Row, deadline: Deadline | None) -> datetime | None:
    if row.text("submitted") == "-":  # Moodle's mark for no submission
        return None
    return row.parsed("submitted", lambda text: _placed(parse_time(text), deadline))


def _placed(time: datetime, deadline: Deadline | None) -> datetime:
    """In the hour that the clocks repeat, the student gets the benefit of the doubt."""
    return deadline.local(readings(time, deadline.zone)[0]) if deadline else time


def _sortable(time: datetime) -> datetime:
    return time.replace(tzinfo=None) - (time.utcoffset() or timedelta())
