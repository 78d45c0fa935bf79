"""Whether a folder holds a class, several sections of one, or the files of one student.

Names alone cannot say: `a.py` and `b.py` may be two students, or one student's two modules. So the
entries are read for what the starter defines, and for imports of each other.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from grader.core.errors import HostError, Refusal
from grader.intake.archive import Unzipper
from grader.intake.clutter import is_clutter, is_course_material, is_notebook, is_python, is_zip
from grader.intake.expected import Expected
from grader.intake.names import folded
from grader.intake.systems import plain
from grader.intake.tree import File, Folder, Node

_DEEPEST = 3
_MANY = 3
_WORD = re.compile(r"[^\W\d_]+|\d{3,}")
_IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t]+\.?(\w+)", re.M)
_PART_OF_WORK = re.compile(
    r"(my|final|old|new|copy|backup|v|agent|helper|util|common|main|run|train|test|plot|figure"
    r"|src|code|data|doc|hw|homework|assignment|project|task|part|work|maze|rl|handout)s?"
)
_SET_OF_PEOPLE = re.compile(
    r"(late|extra|all|class|section|lab|tutorial|students|subs|submissions|hand|in|handin|download"
    r"|upload|inbox|export|am|pm|(mon|tues?|wed(nes)?|thu(rs?)?|fri)(day)?)s?"
)


def names_a_set(name: str) -> bool:
    """Whether a name is like `late`, `section-2` or `mon`."""
    if re.fullmatch(r"student(\d+|[\W_]\w{1,2})", name, re.I):  # One person, such as `student-7`.
        return False
    words = [word for word in _words(name) if len(word) > 1]
    is_known = all(_SET_OF_PEOPLE.fullmatch(w) or _PART_OF_WORK.fullmatch(w) for w in words)
    return is_known and any(map(_SET_OF_PEOPLE.fullmatch, words))


def owner_in(name: str, entries: Sequence[str] = ()) -> str:
    """`adams` for `adams_agent.py`, `Adams final.zip` or `adams (1)`: the part that says whose."""
    stem = re.sub(r"(\(\d+\))?(\.(py|ipynb|zip))?$", "", folded(name))
    own = {word for entry in entries for word in _words(entry)}
    words = re.findall(r"[^\W\d_]+|\d+", stem)
    return " ".join(w for w in words if not (w in own or _PART_OF_WORK.fullmatch(w)))


def opened(node: Node) -> Folder | None:
    """A folder as it is, and a sound zip as a folder."""
    try:
        if isinstance(node, File) and is_zip(node.name):
            return Unzipper().open(node)
    except (HostError, Refusal):  # loading it will say so
        return None
    return node if isinstance(node, Folder) else None


def entries_of(folder: Folder | None) -> list[Node]:
    try:
        return [node for node in folder.children() if not is_clutter(node.name)] if folder else []
    except HostError:  # loading it will say so
        return []


@dataclass(frozen=True)
class Evidence:
    """`works` is always the entries of one folder that could each be a student's hand-in."""

    expected: Expected

    def names_work(self, name: str) -> bool:
        """Whether a name says what a thing is, like `my_agent.py` or `src`, and not whose."""
        own = {word for entry in self.expected.entries for word in _words(entry)}
        words = _words(name)
        return bool(words) and all(word in own or _PART_OF_WORK.fullmatch(word) for word in words)

    def is_whole(self, node: Node, depth: int = 0) -> bool:
        """Whether this could be graded by itself, unlike a helper module or a folder of plots."""
        if isinstance(node, Folder):
            inside = self._works_in(node) if depth < _DEEPEST else []
            return any(self.is_whole(child, depth + 1) for child in inside)
        if self.is_entry(node) or is_zip(node.name) or is_notebook(node.name):
            return True
        if self.expected.has_definitions:
            return self.expected.is_attempt(plain.text_of(node))
        return not self.names_work(node.name)

    def is_one_students(self, works: list[Node], lenient: bool) -> bool:
        """Whether all of these belong together. `lenient` lets unexplained modules come along."""
        entries = list(filter(self.is_entry, works))
        if not (main := entries or self._only_whole(works)):
            return False
        if isinstance(main[0], Folder) and self._people_in(main[0], len(works)) > 1:
            return False
        others = [node for node in works if node not in main]
        imported = {module for node in main for module in _imports(node)}
        if not (entries or self.names_work(main[0].name)):
            return bool(others) and all(_module(node) in imported for node in others)
        return all(
            self.names_work(node.name)
            or is_course_material(node.name)
            or _module(node) in imported
            or not _imports(node).isdisjoint(map(_module, main))
            or (lenient and bool(entries) and not self.is_whole(node))
            for node in others
        )

    def is_class(self, works: list[Node], wrapped: bool) -> bool:
        """Whether these are students. In a lone folder (`wrapped`), two must have whole work."""
        if any(map(self.is_entry, works)) or all(self.names_work(node.name) for node in works):
            return False
        has_part = any(isinstance(n, File) and self.names_work(n.name) for n in works)
        return not (wrapped or has_part) or self._count_whole(works) > 1

    def sections(self, works: list[Node]) -> list[Node]:
        """Those that seem to hold students of their own.

        One student who hands in two versions looks like a section. Among ordinary hand-ins they
        are taken for a student, whose page names both files, so that the class is not held up.
        """
        people = {node.name: self._people_in(node, len(works)) for node in works}
        crowded = [node for node in works if people[node.name] > 1]
        named = [node for node in works if people[node.name] and names_a_set(node.name)]
        if named or _MANY in people.values() or len(crowded) > list(people.values()).count(0):
            return named + [node for node in crowded if not names_a_set(node.name)]
        return []

    def scattered(self, works: list[Node]) -> list[Node]:
        """Loose files that seem to belong together, like `adams_agent.py` and `adams_utils.py`."""
        by_owner = defaultdict(list)
        for node in works:
            if is_python(node.name) or is_notebook(node.name):
                by_owner[owner_in(node.name, self.expected.entries)].append(node)
        groups = (files for owner, files in by_owner.items() if owner and len(files) > 1)
        has_parts = len(self.expected.entries) > 1
        return next((one for one in groups if has_parts or not all(map(self.is_whole, one))), [])

    def _people_in(self, node: Node, siblings: int) -> int:
        if isinstance(node, File) and siblings > 4 and not names_a_set(node.name):
            return 0  # It is not worth opening every zip of a class twice.
        inside = self._works_in(opened(node))
        if any(map(self.is_entry, inside)):
            return 0
        return self._count_whole([child for child in inside if not self.names_work(child.name)])

    def _works_in(self, folder: Folder | None) -> list[Node]:
        own = [node for node in entries_of(folder) if not is_course_material(node.name)]
        return [found.source for found in plain.read(own, self.expected).found]

    def _count_whole(self, works: list[Node]) -> int:
        """It stops counting at `_MANY`."""
        return len(list(islice(self._whole(works), _MANY)))

    def _only_whole(self, works: list[Node]) -> list[Node]:
        return list(self._whole(works)) if self._count_whole(works) == 1 else []

    def _whole(self, works: list[Node]) -> Iterator[Node]:
        return (node for node in works if self.is_whole(node))

    def is_entry(self, node: Node) -> bool:
        return not isinstance(node, Folder) and self.expected.entry_named(node.name) is not None


def _words(name: str) -> list[str]:
    """The words and long numbers of a name, without its extension."""
    return _WORD.findall(re.sub(r"\.(py|ipynb|zip)$", "", name.lower()))


def _module(node: Node) -> bytes:
    return node.name.removesuffix(".py").encode(errors="replace")


def _imports(node: Node) -> set[bytes]:
    return set(_IMPORT.findall(plain.text_of(node)))
