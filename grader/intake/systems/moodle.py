"""Moodle: `<Full Name>_<participant id>_assignsubmission_<plugin>`, as folders or as prefixes."""

import re
from collections import defaultdict

from grader.core.student import Student
from grader.intake.expected import Expected
from grader.intake.ids import labelled
from grader.intake.systems.layout import Found, Reading, gathered, names, uploads
from grader.intake.tree import Node

# The default team has no number.
_NAME = re.compile(
    r"(?P<name>.+?)_(?:(?P<number>\d*)_)?assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?", re.S
)


def read(entries: list[Node], expected: Expected) -> Reading:
    parts = uploads(_NAME, entries)
    by_student = defaultdict(list)
    for part in parts:
        name, number = part.match["name"], part.match["number"] or ""
        student = Student(labelled(name, number or "0"), name, system="moodle", lms_id=number)
        by_student[student].append(part)
    return Reading([Found(who, gathered(own)) for who, own in by_student.items()], names(parts))
