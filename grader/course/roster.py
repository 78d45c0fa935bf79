"""Who is enrolled, from a plain roster, a Canvas gradebook or a Moodle grading worksheet."""

import re
from dataclasses import astuple, dataclass
from pathlib import Path

from grader.core.student import Member
from grader.course.sheet import Columns, Row, Sheet, heading_key, read_sheet

SUBMITTED = ("submitted at", "submitted", "submission time", "last modified submission")

_TEAM = ("team", "team name")
_COLUMNS: Columns = {
    "id": ("id", "student id", "submission", "repository"),
    "name": ("name", "full name", "student name", "student"),
    "email": ("email", "e mail", "email address", "e mail address", "mail"),
    "login": ("login", "username", "user name", "login id", "sis login id"),
    "number": ("student number", "sid", "id number", "sis user id", "user id"),
    "first name": ("first name", "firstname", "given name"),
    "last name": ("last name", "lastname", "surname", "family name"),
    "lms id": ("lms id", "canvas user id", "canvas id"),
    "group": (*_TEAM, "group", "group name"),
    "submitted": SUBMITTED,
    # What marks a file as Canvas's or Moodle's, and what exports fill in.
    "section": ("section",),
    "identifier": ("identifier",),
    "status": ("status",),
    "grade": ("grade",),
    "scale": ("scale",),
    "last modified (grade)": ("last modified grade",),
    "maximum grade": ("maximum grade",),
    "grade can be changed": ("grade can be changed",),
    "feedback comments": ("feedback comments",),
}
_CANVAS_TEST_STUDENT = ("Student, Test", "Test Student")
_PARTICIPANT = re.compile(r"[^\d]+\s(\d+)")
_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.S)


@dataclass(frozen=True, eq=False)
class Enrolled:
    """A person on the roster. `handles` are all the ids and addresses that their row gives."""

    person: Member
    handles: tuple[str, ...]
    group: str
    row: Row

    @property
    def label(self) -> str:
        """How to name someone who has no submission, and so no id."""
        name = self.person.name
        handle = self.person.login or self.person.email or self.person.lms_id
        return f"{name} ({handle})" if name and handle else name or handle


@dataclass(frozen=True)
class Roster:
    """`system` says whose numbers the `lms_id`s are, and is empty for a plain roster."""

    sheet: Sheet
    system: str
    enrolled: tuple[Enrolled, ...]

    @property
    def declares_teams(self) -> bool:
        """Whether its groups are headed as teams, which share a grade."""
        position = self.sheet.positions.get("group")
        return position is not None and heading_key(self.sheet.header[position]) in _TEAM


def read_roster(path: Path) -> Roster:
    """Tell the kind of roster from its columns, and read it."""
    sheet = read_sheet(path, _COLUMNS)
    sheet.require("id", "name", "email", "login", "number", "last name", "identifier")
    system = _system(sheet)
    everyone = (_enrolled(row, system) for row in sheet.rows)
    enrolled = tuple(entry for entry in everyone if _is_person(entry, system))
    _refuse_repeats(enrolled)
    return Roster(sheet, system, enrolled)


def canvas_assignments(sheet: Sheet) -> dict[int, tuple[str, str]]:
    """The title and id of each column that is headed like `Maze (12345)`, by position."""
    matches = (_CANVAS_ASSIGNMENT.fullmatch(heading.strip()) for heading in sheet.header)
    return {index: (match[1], match[2]) for index, match in enumerate(matches) if match}


def _system(sheet: Sheet) -> str:
    columns = sheet.positions
    if "identifier" in columns and any(
        _PARTICIPANT.fullmatch(row.text("identifier")) for row in sheet.rows
    ):
        return "moodle"
    headings = set(map(heading_key, sheet.header))
    has_points = any(heading_key(row.cells[0]) == "points possible" for row in sheet.rows)
    if {"id", "section"} <= headings and (has_points or {"student", "lastname"} & headings):
        return "canvas"
    return ""


def _enrolled(row: Row, system: str) -> Enrolled:
    own_id = "" if system else row.text("id") or row.text("identifier")
    username = row.text("login").removeprefix("#")  # Brightspace's gradebook writes `#jane`.
    handles = (own_id, username, row.text("number"), row.text("email"))
    login = username or row.text("number") or own_id
    name = row.text("name") or f"{row.text('first name')} {row.text('last name')}".strip()
    email = row.text("email") or (login if "@" in login else "")
    person = Member(name, email, _lms_id(row, system), login)
    return Enrolled(person, tuple(filter(None, handles)), row.text("group"), row)


def _lms_id(row: Row, system: str) -> str:
    if system == "moodle":
        return row.parsed("identifier", _participant) or ""
    return row.parsed("id" if system == "canvas" else "lms id", _digits) or ""


def _participant(text: str) -> str:
    if match := _PARTICIPANT.fullmatch(text):
        return match[1]
    raise ValueError("is not like `Participant 123`")


def _digits(text: str) -> str:
    if not (text := text.removesuffix(".0")).isdecimal():
        raise ValueError("is not a learning system's id. Format the column as text and save again")
    return text


def _is_person(entry: Enrolled, system: str) -> bool:
    """Canvas has rows for points possible and posting policy, which have no id."""
    if system == "canvas":
        return bool(entry.person.lms_id) and entry.person.name not in _CANVAS_TEST_STUDENT
    return any(map(str.isalnum, "".join(astuple(entry.person))))


def _refuse_repeats(enrolled: tuple[Enrolled, ...]) -> None:
    first_rows: dict[tuple[str, str], int] = {}
    for entry in enrolled:
        for kind, value in (("LMS id", entry.person.lms_id), ("id", entry.person.login)):
            first = first_rows.setdefault((kind, value.casefold()), entry.row.number)
            if value and first != entry.row.number:
                raise entry.row.error(f"the {kind} `{value}` is also in row {first}")
