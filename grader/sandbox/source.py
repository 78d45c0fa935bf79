"""Looks things up in a submission's text, to show where a run went wrong."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from grader.core.records import Frame
from grader.inside.cells import as_written
from grader.intake.files import Files
from grader.sandbox.transcript import plain

Place = tuple[str, int]
"""A file of the submission as it is run, and a line."""

_MAX_FRAMES = 6
_CONTEXT_LINES = 2
_MAX_LINE = 200


@dataclass(frozen=True)
class Source:
    """A place comes from the child, so it may not exist."""

    files: Files

    def frames(self, places: Iterable[Place]) -> tuple[Frame, ...]:
        own = [place for place, _ in groupby(places) if place[0] in self.files.contents]
        return tuple(filter(None, (self._frame(*place) for place in own[-_MAX_FRAMES:])))

    def name_of(self, file: str, line: int) -> str:
        return "".join(frame.place for frame in self.frames([(file, line)]))

    def statement(self, file: str, line: int) -> str:
        """A line without its indentation and comment."""
        return next((text for place, text in self._statements(file) if place[1] == line), "")

    def definition(self, owner: str | None, name: str) -> Place | None:
        """The last `def` or `class` of this name, or the first such `def` in the class `owner`."""
        found, in_owner = None, owner is None
        for file in sorted(self.files.contents, key=lambda file: file == self.files.entry):
            for place, text in self._statements(file):
                if owner and (match := re.match(r"class (\w+)", text)):
                    in_owner = match[1] == owner
                if in_owner and re.match(rf"(def|class) {name}\b", text):
                    found, in_owner = place, owner is None
        return found

    def function_at(self, file: str, line: int) -> tuple[str, Place] | None:
        """The name and place of the first `def` from this line on, which may be a decorator."""
        for place, text in self._statements(file):
            if place[1] >= line and (match := re.match(r"def (\w+)", text)):
                return match[1], place
        return None

    def nearest(self, pattern: str, places: list[Place]) -> Place | None:
        """The last line that matches, at or above one of these places."""
        for file, line in reversed(places[-_MAX_FRAMES:]):
            above = (one for one in self._statements(file) if one[0][1] <= line)
            if matches := [place for place, text in above if re.search(pattern, text)]:
                return matches[-1]
        return None

    def _statements(self, file: str) -> Iterator[tuple[Place, str]]:
        lines = self.files.contents.get(file, b"").splitlines() if file.endswith(".py") else []
        for number, line in enumerate(lines, 1):
            yield (file, number), _decoded(line).partition("#")[0].strip()

    def _frame(self, file: str, line: int) -> Frame | None:
        place = self.files.locate(file, line)
        lines = self._lines_around(file, place.cell)
        if not 1 <= place.line <= len(lines):
            return None
        first = max(1, place.line - _CONTEXT_LINES)
        source = tuple(map(_decoded, lines[first - 1 : place.line + _CONTEXT_LINES]))
        return Frame(**place.model_dump(), first_line=first, source=source)

    def _lines_around(self, file: str, cell: int | None) -> list[bytes]:
        """Those of one cell of a notebook, or of a whole script."""
        for one in self.files.cells(file):
            if one.number == cell:
                return [as_written(line).encode() for line in one.lines]
        return self.files.contents[file].splitlines()


def _decoded(line: bytes) -> str:
    return plain(line[:_MAX_LINE].decode("utf-8-sig", "replace"))
