"""Moodle: `<Full Name>_<participant id>_assignsubmission_<plugin>`, as folders or as prefixes."""

import re

from grader.core.student import Student
from grader.intake.expected import Expected
from grader.intake.ids import labelled
from grader.intake.systems.layout import Found, Reading, Upload, gathered, grouped, reading, uploads
from grader.intake.tree import Node

# The default team has no number.
_NAME = re.compile(
    r"(?P<name>.+?)_(?:(?P<number>\d*)_)?assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?", re.S
)


def read(entries: list[Node], expected: Expected) -> Reading:
    parts = uploads(_NAME, entries)
    return reading([(_submission(own), own) for own in grouped(parts, "name", "number")], parts)


def teams(students: list[Student]) -> dict[str, str]:
    """Each id's team, if the download is Moodle 3's, which names all folders `<team>-<name>`."""
    prefixes = {one.id: one.name.rpartition("-")[0] for one in students if one.system == "moodle"}
    return prefixes if all(prefixes.values()) else {}


def _submission(parts: list[Upload]) -> Found:
    name, number = parts[0].match["name"], parts[0].match["number"] or ""
    student = Student(labelled(name, number or "0"), name, system="moodle", lms_id=number)
    return Found(student, gathered(parts))
