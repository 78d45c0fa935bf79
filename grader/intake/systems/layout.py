"""What the readers of every layout have in common."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from grader.core.student import Student
from grader.intake.tree import Folder, Node


class Found(NamedTuple):
    """A submission. Its student's id is the one wanted, not yet made safe or unique."""

    student: Student
    source: Node


@dataclass(frozen=True)
class Reading:
    """The submissions that one layout finds, and the names of the entries it accounts for."""

    found: list[Found]
    claimed: set[str]


class Upload(NamedTuple):
    """An entry whose name fits a layout. Its pattern's `file` group is the student's own name."""

    match: re.Match[str]
    node: Node


def uploads(pattern: re.Pattern[str], entries: Iterable[Node]) -> list[Upload]:
    """The entries whose whole name matches."""
    return [Upload(match, node) for node in entries if (match := pattern.fullmatch(node.name))]


def names(parts: Iterable[Upload]) -> set[str]:
    return {part.node.name for part in parts}


def gathered(parts: list[Upload]) -> Folder:
    """One student's entries as a folder, under the names that the student gave them."""

    def children() -> Iterator[Node]:
        for match, node in parts:
            if match["file"]:
                yield replace(node, name=match["file"])
            elif isinstance(node, Folder):
                yield from node.children()

    return Folder(parts[0].node.name, children)
