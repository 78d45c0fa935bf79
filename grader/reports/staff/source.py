"""A student's whole code, with each finding under its lines and the fix in its place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from grader.core.phrases import printable
from grader.grading.disclosure import View
from grader.inside.cells import as_written
from grader.intake.clutter import is_python
from grader.intake.files import Files
from grader.reports import listing
from grader.reports.causes import Cause
from grader.reports.pages import highlighted

_MOST_LINES, _MOST_CHARACTERS = 2_000, 80_000
"""On one page. Beyond them, only the lines around a finding or the fix are shown."""
_LONGEST_LINE = 400
_AROUND = range(-3, 4)
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@")

Place = tuple[str, int | None]
"""A file by the name that `Files.locate` gives it, and a cell if it is a notebook."""


class Row(NamedTuple):
    kind: str
    """The element that shows it: `span`, `mark` for a finding, `del` or `ins` for the fix."""
    number: int | None
    code: Markup
    notes: Sequence[Cause] = ()
    skipped: int = 0
    """How many lines before it are left out."""


class Block(NamedTuple):
    """A file, or a cell of a notebook."""

    cell: int | None
    rows: list[Row]
    skipped: int
    """How many lines at its end are left out."""


class File(NamedTuple):
    name: str
    blocks: list[Block]
    is_open: bool
    is_replaced: bool
    """The assignment's own file of this name ran in its place."""


@dataclass
class _Marks:
    """By line number, in one file or cell."""

    marked: set[int] = field(default_factory=set)
    notes: defaultdict[int, list[Cause]] = field(default_factory=lambda: defaultdict(list))
    removed: set[int] = field(default_factory=set)
    added: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """After the line of that number."""

    @property
    def nearby(self) -> set[int]:
        return {n + shift for n in (*self.marked, *self.removed, *self.added) for shift in _AROUND}


def files_of(view: View, causes: Sequence[Cause]) -> list[File]:
    """The Python files, with those that the assignment asks for first."""
    if view.files is None:
        return []
    marks = defaultdict[Place, _Marks](_Marks)
    _mark_findings(marks, causes)
    _mark_fix(marks, view.result.fix or "")
    entries, room = view.assignment.entries, _Room()
    shown = []
    for key in sorted(filter(is_python, view.files.contents), key=lambda k: (k not in entries, k)):
        places = list(_places(view.files, key))
        is_open = key in entries or any(place in marks for place, _ in places)
        blocks = [_block(place, lines, marks[place], room) for place, lines in places]
        name = printable(view.files.origins.get(key, key))
        shown.append(File(name, blocks, is_open, key in view.assignment.support))
    return shown


def other_files(files: Files) -> list[str]:
    return [printable(name) for name in sorted(files.contents) if not is_python(name)]


def _places(files: Files, key: str) -> Iterator[tuple[Place, list[str]]]:
    if not (cells := files.cells(key)):
        yield (key, None), listing.lines_of(files, key, None)
        return
    name = files.locate(key, cells[0].first).file
    for cell in cells:
        yield (name, cell.number), list(map(as_written, cell.lines))


def _mark_findings(marks: defaultdict[Place, _Marks], causes: Sequence[Cause]) -> None:
    """A cause is told under the last of its lines in each file or cell."""
    for cause in causes:
        frames = cause.failure.frames[-1:] if cause.failure else ()
        stopped = [one.location for one in frames]
        numbers = defaultdict(set)
        for line in (*cause.finding.lines, *stopped):
            numbers[line.file, line.cell].add(line.line)
        for place, lines in numbers.items():
            marks[place].marked |= lines
            marks[place].notes[max(lines)].append(cause)


def _mark_fix(marks: defaultdict[Place, _Marks], diff: str) -> None:
    """The counts in a hunk's header tell its lines from the next file's header."""
    lines = iter(diff.split("\n"))
    place: Place = ("", None)
    for line in lines:
        if line.startswith("--- "):
            place = _place(line.removeprefix("--- "))
        elif hunk := _HUNK.match(line):
            start, old, new = int(hunk[1]), int(hunk[2] or 1), int(hunk[3] or 1)
            _mark_hunk(marks[place], lines, start - bool(old), old, new)


def _mark_hunk(marks: _Marks, lines: Iterator[str], last: int, old: int, new: int) -> None:
    """`last` is the line before the hunk. `old` and `new` count the lines still to come."""
    while (old > 0 or new > 0) and (line := next(lines, None)) is not None:
        if line.startswith("+"):
            marks.added[last].append(line[1:])
            new -= 1
        elif not line.startswith("\\"):
            last, old = last + 1, old - 1
            if line.startswith("-"):
                marks.removed.add(last)
            else:
                new -= 1


def _place(header: str) -> Place:
    name, _, cell = header.rpartition(", cell ")
    return (name, int(cell)) if name and cell.isdecimal() else (header, None)


@dataclass
class _Room:
    """What is left of the page's limits."""

    lines: int = _MOST_LINES
    characters: int = _MOST_CHARACTERS

    def takes(self, text: str) -> bool:
        self.lines -= 1
        self.characters -= min(len(text), _LONGEST_LINE)
        return min(self.lines, self.characters) >= 0


def _block(place: Place, lines: list[str], marks: _Marks, room: _Room) -> Block:
    nearby = marks.nearby
    kept = [n for n, text in enumerate(lines, 1) if room.takes(text) or n in nearby]
    rows, previous = _added(marks, 0), 0
    for number, code in zip(kept, _coloured([lines[n - 1] for n in kept]), strict=True):
        kind = "del" if number in marks.removed else "mark" if number in marks.marked else "span"
        rows.append(Row(kind, number, code, skipped=number - previous - 1))
        rows += _added(marks, number)
        if notes := marks.notes.get(number):
            rows[-1] = rows[-1]._replace(notes=notes)
        previous = number
    return Block(place[1], rows, len(lines) - previous)


def _added(marks: _Marks, after: int) -> list[Row]:
    return [Row("ins", None, code) for code in _coloured(marks.added.get(after, []))]


def _coloured(lines: list[str]) -> list[Markup]:
    return highlighted(list(map(_tidy, lines))) if lines else []


def _tidy(line: str) -> str:
    text = line[:_LONGEST_LINE].expandtabs(4).rstrip() + " …" * (len(line) > _LONGEST_LINE)
    return printable(text)
