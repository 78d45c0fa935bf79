"""What the readers of every layout have in common."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from grader.core.student import LeftOut, Student
from grader.intake.tree import Folder, Node

ANOTHER_ATTEMPT = "another attempt by the same student was graded"
_CODE = re.compile(r".*\.(py(\.txt)?|ipynb|zip)", re.I | re.S)


class Found(NamedTuple):
    """A submission. Its student's id is the one wanted, not yet made safe or unique."""

    student: Student
    source: Node
    section: str = ""


@dataclass(frozen=True)
class Reading:
    """The submissions that a layout finds, the entries it accounts for, and those not graded."""

    found: list[Found]
    claimed: set[str]
    left_out: list[LeftOut] = field(default_factory=list)

    def __add__(self, other: "Reading") -> "Reading":
        left_out = self.left_out + other.left_out
        return Reading(self.found + other.found, self.claimed | other.claimed, left_out)

    @property
    def is_download(self) -> bool:
        return any(one.student.system for one in self.found)

    def within(self, folder: str) -> "Reading":
        """As the section in that folder. The entries that were left out are named by their path."""
        left_out = [replace(one, name=f"{folder}/{one.name}") for one in self.left_out]
        section = re.sub(r"(?i)\.zip$", "", folder)
        found = [one._replace(section=one.section or section) for one in self.found]
        return replace(self, found=found, left_out=left_out)


class Upload(NamedTuple):
    """An entry whose name fits a layout. Its pattern's `file` group is the student's own name."""

    match: re.Match[str]
    node: Node


def uploads(pattern: re.Pattern[str], entries: Iterable[Node]) -> list[Upload]:
    """The entries whose whole name matches."""
    return [Upload(match, node) for node in entries if (match := pattern.fullmatch(node.name))]


def grouped(parts: Iterable[Upload], *groups: str) -> list[list[Upload]]:
    """The uploads that agree in these groups of their pattern."""
    alike = defaultdict(list)
    for part in parts:
        alike[part.match.group(*groups)].append(part)
    return list(alike.values())


def reading(submissions: list[tuple[Found, list[Upload]]], parts: list[Upload]) -> Reading:
    """Each submission comes with the uploads that it uses. The rest of `parts` are left out."""
    used = {part.node.name for _, own in submissions for part in own}
    names = [part.node.name for part in parts]
    left_out = [LeftOut(name, ANOTHER_ATTEMPT) for name in names if name not in used]
    return Reading([found for found, _ in submissions], set(names), left_out)


def latest_with_code(attempts: list[list[Upload]]) -> list[Upload]:
    """Of attempts in order of time. A report that was uploaded after the code is not an attempt."""
    return next(filter(_has_code, reversed(attempts)), attempts[-1])


def _has_code(attempt: list[Upload]) -> bool:
    files = gathered(attempt).children()
    return any(isinstance(node, Folder) or _CODE.fullmatch(node.name) for node in files)


def gathered(parts: list[Upload]) -> Folder:
    """One student's entries as a folder, under the names that the student gave them."""

    def children() -> Iterator[Node]:
        for match, node in parts:
            if match["file"]:
                yield replace(node, name=match["file"])
            elif isinstance(node, Folder):
                yield from node.children()

    return Folder(parts[0].node.name, children)
