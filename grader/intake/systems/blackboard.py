"""Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, and a `.txt` for each attempt."""

import posixpath
import re
from dataclasses import replace
from datetime import datetime

from grader.core.errors import UsageError
from grader.core.phrases import quoted
from grader.core.student import Student
from grader.intake.expected import Expected
from grader.intake.systems.layout import (
    Found,
    Reading,
    Upload,
    grouped,
    latest_with_code,
    reading,
    uploads,
)
from grader.intake.tree import File, Node, folder_of

_NAME = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.S
)
_AUTHOR = re.compile(r"Name: *(?P<name>.*?) *\((?P<login>[^()\n]+)\)\s*$", re.M)
_RENAMED = re.compile(r"^\s*Original filename: *(.+?)\s*\n\s*Filename: *(.+?)\s*$", re.M)
_LONGEST_RECEIPT = 100_000


def read(entries: list[Node], expected: Expected) -> Reading:
    parts = uploads(_NAME, entries)
    return reading([_latest(own) for own in grouped(parts, "who")], parts)


def _latest(parts: list[Upload]) -> tuple[Found, list[Upload]]:
    attempt = latest_with_code(grouped(sorted(parts, key=lambda p: p.match["time"]), "time"))
    last = attempt[0]
    receipt = _receipt(attempt)
    # Titles and usernames may both hold underscores, so only the receipt can tell them apart.
    author = _AUTHOR.match(receipt)
    name, login = author.groups() if author else ("", last.match["who"].partition("_")[2])
    student = Student(login, name, system="blackboard", login=login, submitted_at=_time(last))
    originals = {stored: original for original, stored in _RENAMED.findall(receipt)}
    files = [
        replace(node, name=posixpath.basename(originals.get(node.name) or match["file"]))
        for match, node in attempt
        if match["file"]
    ]
    return Found(student, folder_of(last.node.name, files)), attempt


def _receipt(attempt: list[Upload]) -> str:
    for match, node in attempt:
        if not match["file"] and isinstance(node, File) and node.size <= _LONGEST_RECEIPT:
            return node.read().decode("utf-8-sig", "replace")
    return ""


def _time(part: Upload) -> datetime:
    try:
        return datetime.strptime(part.match["time"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        raise UsageError(f"Cannot read the date in {quoted(part.node.name)}.") from None
