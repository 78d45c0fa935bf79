"""Brightspace: `<user>-<assignment> - <Name> - <date> <time>`, as folders or prefixes."""

import re
from datetime import datetime

from grader.core.dates import parse_time
from grader.core.errors import UsageError
from grader.core.phrases import quoted
from grader.core.student import Student
from grader.intake.expected import Expected
from grader.intake.ids import labelled
from grader.intake.systems.layout import (
    Found,
    Reading,
    Upload,
    gathered,
    grouped,
    latest_with_code,
    reading,
    uploads,
)
from grader.intake.tree import Node

# The date is in the format of the account that downloaded, so any text with a year is taken for it.
_NAME = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<date>(?:(?! - ).){0,30}?\b20\d\d\b(?:(?! - ).){0,30}?)"
    r"\s(?P<hour>\d\d?)[_:.h]?(?P<minute>\d\d)(?:\s?(?P<half>[AP])\.?M\.?)?(?: - (?P<file>.+))?",
    re.S | re.I,
)
_LISTING = "index.html"


def read(entries: list[Node], expected: Expected) -> Reading:
    parts = uploads(_NAME, entries)
    students = reading([_latest(own) for own in grouped(parts, "user")], parts)
    return students + Reading([], {_LISTING} if parts else set())


def _latest(parts: list[Upload]) -> tuple[Found, list[Upload]]:
    attempt = latest_with_code(grouped(sorted(parts, key=_time), "date", "hour", "minute", "half"))
    name, user = attempt[0].match.group("name", "user")
    student = Student(
        labelled(name, user),
        name,
        system="brightspace",
        lms_id=user,
        submitted_at=_time(attempt[0]),
    )
    return Found(student, gathered(attempt)), attempt


def _time(part: Upload) -> datetime:
    date, hour, minute, half = part.match.group("date", "hour", "minute", "half")
    try:
        return parse_time(f"{date} {hour}:{minute}" + (f" {half}M" if half else ""))
    except ValueError:
        raise UsageError(
            f"Cannot read the date in {quoted(part.node.name)}. Set your Brightspace account to "
            "English, with dates like Mar 12, 2027, and download again."
        ) from None
