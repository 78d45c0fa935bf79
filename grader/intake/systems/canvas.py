"""Canvas: a flat folder of `<name>_[LATE_]<user id>_<attachment id>_<file>`."""

import re
from collections import defaultdict

from grader.core.student import Student
from grader.intake.clutter import is_notebook
from grader.intake.expected import Expected
from grader.intake.ids import labelled
from grader.intake.systems.layout import Found, Reading, Upload, gathered, names, uploads
from grader.intake.tree import Folder, Node

_TAIL = r"_(?:(?P<attachment>\d{1,20})_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)" + _TAIL, re.S)
_NAMED = re.compile(r"(?P<name>[^\sA-Z.]*?)_(?P<late>LATE_)?(?P<user>\d+)" + _TAIL, re.S)


def read(entries: list[Node], expected: Expected) -> Reading:
    files = [node for node in entries if not isinstance(node, Folder)]
    parts = uploads(_ANONYMOUS, files)
    anonymous = names(parts)
    parts += uploads(_NAMED, (node for node in files if node.name not in anonymous))
    if _is_a_naming_scheme(parts, expected):
        return Reading([], set())
    by_user = defaultdict(list)
    for part in parts:
        by_user[part.match["user"]].append(part)
    return Reading([_submission(own, expected) for own in by_user.values()], names(parts))


def _is_a_naming_scheme(parts: list[Upload], expected: Expected) -> bool:
    """In `hw_3_1001_one.py` and `hw_3_1002_two.py`, the first part is the task, not a student."""
    prefixes = {part.match["name"] for part in parts}
    has_entry = any(expected.entry_named(part.match["file"]) for part in parts)
    return len(parts) > 1 and len(prefixes) == 1 and prefixes != {"anon"} and not has_entry


def _submission(parts: list[Upload], expected: Expected) -> Found:
    """Attachment ids grow with time, so of two uploads of one file the higher is the later."""
    parts.sort(key=lambda part: int(part.match["attachment"] or 0))
    latest = {_slot(part.match["file"], expected): part for part in parts}
    name, user, late = parts[-1].match.group("name", "user", "late")
    student = Student(labelled(name, user), name, system="canvas", lms_id=user, late=bool(late))
    return Found(student, gathered(list(latest.values())))


def _slot(name: str, expected: Expected) -> tuple[str, bool]:
    """Equal for two uploads of one file."""
    return expected.entry_named(name) or name, is_notebook(name)
