"""Brightspace: `<user>-<assignment> - <Name> - Sep 20, 2024 1035 PM`, as folders or prefixes."""

import re
from collections import defaultdict
from datetime import datetime

from grader.core.errors import UsageError
from grader.core.student import Student
from grader.intake.expected import Expected
from grader.intake.ids import labelled
from grader.intake.names import quoted
from grader.intake.systems.layout import Found, Reading, Upload, gathered, names, uploads
from grader.intake.tree import Node

_NAME = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<date>\w+ \d{1,2}, \d{4}) "
    r"(?P<clock>\d{3,4})\s(?P<half>[AP]M)(?: - (?P<file>.+))?",
    re.S,
)


def read(entries: list[Node], expected: Expected) -> Reading:
    parts = uploads(_NAME, entries)
    by_user = defaultdict(list)
    for part in parts:
        by_user[part.match["user"]].append(part)
    return Reading([_latest(own) for own in by_user.values()], names(parts))


def _latest(parts: list[Upload]) -> Found:
    time = max(map(_time, parts))
    latest = [part for part in parts if _time(part) == time]
    name, user = latest[0].match.group("name", "user")
    student = Student(
        labelled(name, user), name, system="brightspace", lms_id=user, submitted_at=time
    )
    return Found(student, gathered(latest))


def _time(part: Upload) -> datetime:
    date, clock, half = part.match.group("date", "clock", "half")
    try:
        # Unpadded, strptime would read "105 PM" as 10:05 PM.
        return datetime.strptime(f"{date} {clock:0>4} {half}", "%b %d, %Y %I%M %p")
    except ValueError:
        raise UsageError(
            f"Cannot read the date in {quoted(part.node.name)}. Download in English."
        ) from None
