"""Find every student's submission in a class folder or a learning system's download."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import UsageError
from grader.core.phrases import listed, printable, quoted
from grader.core.student import LeftOut, Student
from grader.intake.archive import open_download
from grader.intake.clutter import is_clutter, is_zip
from grader.intake.evidence import Evidence, entries_of, names_a_set, opened
from grader.intake.expected import Expected
from grader.intake.handin import Handin
from grader.intake.ids import unique_ids
from grader.intake.names import folded
from grader.intake.systems import blackboard, brightspace, canvas, gradescope, moodle, plain
from grader.intake.systems.layout import Found, Reading
from grader.intake.tree import File, Folder, Node, on_disk

_Reader = Callable[[list[Node], Expected], Reading]
# Canvas comes last because its names are the easiest to match by accident.
_SYSTEMS: tuple[_Reader, ...] = (
    *(gradescope.read, moodle.read, blackboard.read, brightspace.read),
    canvas.read_if_settled,
)
_SYSTEMS_OF_LAYOUT = {"plain": _SYSTEMS[:-1], "canvas": (canvas.read,)}
_MOST_OUTER_FOLDERS = 3
_MADE_BY_TOOLS = re.compile(
    r"\.(_.*|ds_store|git.*|ipynb_checkpoints)|__macosx|__pycache__|thumbs\.db|desktop\.ini", re.I
)


class Collected(NamedTuple):
    """A `Handin` for each student or group, sorted by id, and every entry that is in none."""

    handins: list[Handin]
    left_out: tuple[LeftOut, ...]


def collect(path: Path, expected: Expected, layout: str | None = None) -> Collected:
    """Read a class, or one student's file, folder or zip. An id never depends on which it is.

    Raises `UsageError` if the entries can be read in several ways and `layout` names none.
    """
    reading = _Layouts(path, expected, layout).read()
    left_out = tuple(replace(one, name=printable(one.name)) for one in reading.left_out)
    if not reading.found:
        others = f" It has only {listed(one.name for one in left_out)}." if left_out else ""
        raise UsageError(
            f"{path} holds no submissions: no .py file, zip or folder for a student.{others}"
        )
    handins = [
        Handin(_known_as(found.student, unique), found.source, expected)
        for unique, found in zip(_ids(reading.found), reading.found, strict=True)
    ]
    return Collected(sorted(handins, key=lambda handin: handin.student.id), left_out)


def _ids(everyone: list[Found]) -> list[str]:
    """Namesakes in different sections get the section's name in front, to tell them apart."""
    uses = Counter(folded(one.student.id) for one in everyone)

    def wanted(one: Found) -> str:
        has_namesake = one.section and uses[folded(one.student.id)] > 1
        return f"{one.section}-{one.student.id}" if has_namesake else one.student.id

    return unique_ids([(wanted(one), one.source.name) for one in everyone])


def _known_as(student: Student, unique: str) -> Student:
    """A file's name that cannot be the id is kept as the login, for the roster to match."""
    is_renamed = not student.system and unique != student.id
    login = printable(student.id).strip() if is_renamed else student.login
    return replace(student, id=unique, name=printable(student.name), login=login)


@dataclass(frozen=True)
class _Layouts:
    """The ways to read one path."""

    path: Path
    expected: Expected
    layout: str | None

    @property
    def _evidence(self) -> Evidence:
        return Evidence(self.expected)

    def read(self) -> Reading:
        root = replace(on_disk(self.path), name=self.path.name or self.path.resolve().name)
        # A class's zip may happen to have a name like Canvas's, but like no other system's.
        is_download = any(read([root], self.expected).found for read in _SYSTEMS[1:-1])
        is_file = not isinstance(root, Folder) and not is_zip(root.name)
        if self.layout == "one" or is_download or is_file:
            return self._as_one_student(root)
        folder = open_download(self.path) if isinstance(root, File) else root
        assert isinstance(folder, Folder)
        if self.layout == "plain":
            return self._entries(folder)
        if self.layout == "sections":
            return self._sections(folder)
        reading = self._lone_download(folder) or self._settle(folder, None, 0)
        if reading is None:
            return self._as_one_student(root)
        if isinstance(root, File):
            self._check_name_of_zip(root, reading)
        return reading

    def _as_one_student(self, root: Node) -> Reading:
        reading = self._students([root])
        is_plain = reading.found and not reading.is_download
        if is_plain and not self.layout and self._names_nobody(root.name):
            raise UsageError(
                f"{self.path} seems to be one student's work, but its name does not say whose. "
                "Name it after the student. Or pass --layout one to use this name as their id, or "
                "--layout plain to take each entry in it for a student."
            )
        return reading

    def _names_nobody(self, name: str) -> bool:
        is_default = name.lower().partition(".")[0] in ("submission", "archive")
        return is_default or names_a_set(name) or self._evidence.names_work(name)

    def _students(self, entries: list[Node]) -> Reading:
        """The entries that each learning system claims, then those that were added by hand."""
        systems = _SYSTEMS_OF_LAYOUT.get(self.layout or "", _SYSTEMS)
        reading = Reading([], set())
        for read in (*systems, plain.read):
            reading += read([n for n in entries if n.name not in reading.claimed], self.expected)
        return reading

    def _entries(self, folder: Folder) -> Reading:
        """Each entry is a student's or is listed, short of what file managers and git leave."""
        nodes = sorted(folder.children(), key=lambda node: node.name)
        unusable = {node.name for node in nodes if node.name == ".." or is_clutter(node.name)}
        reason = "it has the name of a hidden file, a backup, a cache or an installed package"
        left_out = [LeftOut(n, reason) for n in sorted(unusable) if not _MADE_BY_TOOLS.fullmatch(n)]
        usable = [node for node in nodes if node.name not in unusable]
        return self._students(usable) + Reading([], set(), left_out)

    def _lone_download(self, folder: Folder) -> Reading | None:
        """The students of a learning system's zip, if that is all that a folder on disk holds."""
        outer = self._entries(folder)
        match outer.found:
            case [Found(source=File(name=name))] if is_zip(name) and self.path.is_dir():
                with suppress(UsageError):  # then it is one student's zip, or a broken one
                    inside = self._settle(open_download(self.path / name), None, 0)
                    if inside and inside.is_download:
                        return inside + Reading([], set(), outer.left_out)
        return None

    def _settle(self, folder: Folder, owner: Found | None, depth: int) -> Reading | None:
        """The students in a folder. If it is one student's work: `owner`, or None without one."""
        reading = self._entries(folder)
        works = [one.source for one in reading.found if not one.student.system]
        as_one = Reading([owner], set()) if owner else None
        if not reading.is_download and (works or owner):
            if len(works) == 1 and isinstance(works[0], Folder) and depth < _MOST_OUTER_FOLDERS:
                return self._descend(works[0], reading, owner, depth)
            if not works or self._evidence.is_one_students(works, lenient=owner is not None):
                return as_one
            if len(works) == 1 and owner:
                return as_one
            if not self._evidence.is_class(works, wrapped=owner is not None):
                raise self._unclear(works, depth)
        if sections := self._evidence.sections(works):
            raise self._holds_sections(sections, depth)
        if scattered := self._evidence.scattered(works):
            raise self._holds_loose_files(scattered, depth)
        return reading

    def _descend(
        self, only: Folder, reading: Reading, owner: Found | None, depth: int
    ) -> Reading | None:
        """A lone folder is a class of one, or only wraps the class."""
        named = None if self._names_nobody(only.name) else reading.found[0]
        inside = self._settle(only, owner or named, depth + 1)
        if inside is None or (owner and inside.found == [owner]):
            return inside
        return inside + Reading([], set(), reading.left_out)

    def _sections(self, folder: Folder, depth: int = 0) -> Reading:
        """The students of each folder or zip, and those of the hand-ins that lie beside them."""
        outer = self._entries(folder)
        reading = Reading([], set(), outer.left_out)
        for found in outer.found:
            section = None if found.student.system else opened(found.source)
            if section is None or any(map(self._evidence.is_entry, entries_of(section))):
                reading += Reading([found], set())
            elif len(outer.found) == 1 and depth == 0 and self._has_sections(section):
                reading += self._sections(section, 1).within(section.name)
            else:
                reading += self._entries(section).within(section.name)
        return reading

    def _has_sections(self, folder: Folder) -> bool:
        return bool(self._evidence.sections(entries_of(folder)))

    def _check_name_of_zip(self, root: File, reading: Reading) -> None:
        """`adams.zip` with a lone `lab/agent.py` in it is not from a student called `lab`."""
        if self.layout or len(reading.found) != 1 or reading.is_download:
            return
        inner, outer = reading.found[0].student.id, root.name[: -len(".zip")]
        if inner != outer and not self._names_nobody(outer):
            raise UsageError(
                f"{self.path} holds one hand-in, which may be from {quoted(outer)} or from "
                f"{quoted(inner)}. Pass --layout one for the first, or --layout plain for the "
                "second."
            )

    def _unclear(self, works: list[Node], depth: int) -> UsageError:
        each, one = ("sections", "plain") if depth else ("plain", "one")
        return UsageError(
            f"Cannot tell whether {listed(node.name for node in works)} in {self.path} are from "
            f"several students or from one. Pass --layout {each} if each is a student's hand-in, "
            f"or --layout {one} if they are all one student's."
        )

    def _holds_sections(self, sections: list[Node], depth: int) -> UsageError:
        otherwise = "" if depth else ", or --layout plain if each is one student's hand-in"
        return UsageError(
            f"There seem to be students inside {listed(node.name for node in sections)} in "
            f"{self.path}. Pass --layout sections to grade each of those students{otherwise}."
        )

    def _holds_loose_files(self, files: list[Node], depth: int) -> UsageError:
        return UsageError(
            f"{listed(node.name for node in files)} in {self.path} seem to be the files of one "
            "student. Put each student's files in a folder of their own, under the names that "
            f"their code uses. Or pass --layout {'sections' if depth else 'plain'} if each file "
            "is a different student's hand-in."
        )
