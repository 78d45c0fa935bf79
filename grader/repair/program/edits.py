"""Changes to the text of a program. What no edit touches stays as the student wrote it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from grader.repair.program.source import Source

_TOKEN = re.compile(r"\w+(?:\.\w+)*|[^\w\s()\[\],:]+")

MOVES = {"outside-loop", "inside-loop", "inside-condition", "too-early", "too-late"}
DELETIONS = {"unneeded", "changes-rate", "changes-reward", "second-update", "extra-condition"}
_MAY_MAKE_UP = MOVES | {
    *("factor", "divisor", "rest", "term", "old-value", "complement", "number", "operator"),
    *("assignment", "name", "swapped", "off-by-one", "negated", "sign", "extra", "comparison"),
    *("not-cleared", "extra-condition", "not-as-given", "single-entry", "past-the-end"),
    *("equal-weights", "direction", "offset", "other-step", "unneeded"),
}
"""Kinds of edit that can cancel a mistake in a value that was worked out elsewhere."""

Place = tuple[str, int]
"""A file, and a line of it as the student wrote it."""


class Splice(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def growth(self) -> int:
        return len(self.text) - (self.end - self.start)


@dataclass(frozen=True)
class Edit:
    """One change that a person would count as one, though it may touch several places."""

    file: str
    splices: tuple[Splice, ...]
    """In order, and without overlap."""
    kind: str
    """A key of `wording.SENTENCES`."""
    cost: float
    """Low for a slip that students often make. The search tries the cheapest edits first."""
    blamed: tuple[int, ...]
    """Offsets in the lines that the student is pointed to."""
    facts: Mapping[str, str] = field(default_factory=dict)
    has_evidence: bool = False
    """The trace shows that it is needed, so it is kept even if another bug hides its effect."""
    is_written: bool = False
    """It holds a piece of the algorithm that we wrote, rather than a correction of a slip."""
    orphans: bool = False
    """It leaves a variable unused, so the fault may as well be where that is computed."""
    is_passed_in: bool = False
    """It needs a new parameter, which the student did not think necessary."""

    @property
    def is_detour(self) -> bool:
        """Whether it goes round some of the student's code, in place of mending it."""
        return self.is_written or self.orphans or self.is_passed_in

    @property
    def may_make_up(self) -> bool:
        """Whether it could pass although the mistake is in another line."""
        wanted = self.facts.get("wanted_role")
        if self.kind == "name" and wanted and wanted != self.facts.get("role"):
            return self.is_passed_in  # The trace shows that the old name holds something else.
        return self.is_detour or self.kind in _MAY_MAKE_UP

    def after(self, other: "Edit") -> Self | None:
        """The same edit, once another of the same text has been made; None if they overlap."""
        if other.file != self.file:
            return self
        splices, blamed = _past(self.splices, other.splices), self.blamed
        blamed = tuple(_moved(offset, other.splices) for offset in blamed)
        return None if splices is None else replace(self, splices=splices, blamed=blamed)

    def costing(self, extra: float) -> Self:
        return replace(self, cost=self.cost + extra)


def splice(source: Source, start: int, end: int, text: str) -> Splice:
    """The shortest splice that puts `text` between the offsets, with the file's own line ends."""
    old = source.text[start:end]
    text = text.replace("\r\n", "\n").replace("\n", source.newline)
    head = _shared(old, text)
    tail = _shared(old[head:][::-1], text[head:][::-1])
    return Splice(start + head, end - tail, text[head : len(text) - tail])


def _shared(one: str, other: str) -> int:
    """How many characters the two texts begin with alike."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def spliced(text: str, splices: Sequence[Splice], origin: int = 0) -> str:
    """`origin` is the offset of `text` in its file."""
    for start, end, new in reversed(splices):
        text = text[: start - origin] + new + text[end - origin :]
    return text


def _inverse(text: str, splices: Sequence[Splice]) -> tuple[Splice, ...]:
    undoing, shift = [], 0
    for one in splices:
        start = one.start + shift
        undoing.append(Splice(start, start + len(one.text), text[one.start : one.end]))
        shift += one.growth
    return tuple(undoing)


def _moved(offset: int, splices: Sequence[Splice]) -> int:
    """Where an offset is after the splices. One inside a splice goes to its start."""
    inside = (one.start for one in splices if one.start <= offset < one.end)
    offset = next(inside, offset)
    return offset + sum(one.growth for one in splices if one.end <= offset)


def _past(splices: Sequence[Splice], others: Sequence[Splice]) -> tuple[Splice, ...] | None:
    """The splices as they apply once the others have been made; None if they overlap."""
    result = []
    for one in splices:
        if any(one.start < other.end and other.start < one.end for other in others):
            return None
        shift = sum(other.growth for other in others if other.end <= one.start)
        result.append(Splice(one.start + shift, one.end + shift, one.text))
    return tuple(result)


@dataclass(frozen=True, eq=False)
class Program:
    """The student's Python files after some edits. Each edit applies to the program before it."""

    texts: Mapping[str, str]
    before: "Program | None" = None
    edit: Edit | None = None

    @cached_property
    def key(self) -> tuple[str, ...]:
        return tuple(self.texts.values())

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {name: Source(name, text) for name, text in self.texts.items()}

    @cached_property
    def history(self) -> tuple["Program", ...]:
        """The program after each edit, ending with this one."""
        return (*self.before.history, self) if self.before else ()

    @property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(program.edit for program in self.history if program.edit)

    @property
    def original(self) -> "Program":
        return self.before.original if self.before else self

    def then(self, edit: Edit) -> "Program":
        changed = {edit.file: spliced(self.texts[edit.file], edit.splices)}
        return Program({**self.texts, **changed}, self, edit)

    def without(self, number: int) -> "Program | None":
        """With one edit taken back; None if a later edit changed what it wrote."""
        dropped, *later = self.history[number:]
        assert dropped.before and dropped.edit
        program, file, undoing = dropped.before, dropped.edit.file, dropped._undoing
        for edit in (one.edit for one in later if one.edit):
            if edit.file == file:
                splices, further = _past(edit.splices, undoing), _past(undoing, edit.splices)
                if splices is None or further is None:
                    return None
                blamed = tuple(_moved(offset, undoing) for offset in edit.blamed)
                edit, undoing = replace(edit, splices=splices, blamed=blamed), further
            program = program.then(edit)
        return program

    def without_all(self, numbers: Sequence[int]) -> "Program | None":
        """`numbers` are in rising order."""
        shorter = self.without(numbers[-1])
        return shorter.without_all(numbers[:-1]) if shorter and numbers[:-1] else shorter

    def original_line(self, file: str, offset: int) -> int:
        """The line of the student's own file that an offset in this program comes from."""
        for program in reversed(self.history):
            if program.edit and program.edit.file == file:
                offset = _moved(offset, program._undoing)
        source = self.original.sources[file]
        return source.line_at(min(offset, len(source.text.rstrip()) - 1))

    def blamed_lines(self) -> list[int]:
        """Those of the last edit, in the student's own file."""
        assert self.before and self.edit
        lines = (self.before.original_line(self.edit.file, one) for one in self.edit.blamed)
        return list(dict.fromkeys(lines))

    @property
    def place(self) -> Place:
        """The first that the last edit blames."""
        assert self.edit
        return self.edit.file, self.blamed_lines()[0]

    def corrects_an_edit(self) -> bool:
        """Whether the last edit blames text that an earlier one put there."""
        assert self.before and self.edit
        offsets = self.edit.blamed[:1]
        for program in reversed(self.before.history):
            if program.edit and program.edit.file == self.edit.file:
                if any(one.start <= at < one.end for one in program._undoing for at in offsets):
                    return True
                offsets = tuple(_moved(offset, program._undoing) for offset in offsets)
        return False

    def new_words(self) -> int:
        """How many names, numbers and operators the last edit adds. Moving code adds none."""
        return (+self._words).total()

    def lost_words(self) -> set[str]:
        return set(-self._words)

    @cached_property
    def _words(self) -> Counter[str]:
        """How many more times each is in the text after the last edit."""
        assert self.before and self.edit
        new, old = (_TOKEN.findall(one.texts[self.edit.file]) for one in (self, self.before))
        change = Counter(new)
        change.subtract(old)
        return change

    @cached_property
    def _undoing(self) -> tuple[Splice, ...]:
        assert self.before and self.edit
        return _inverse(self.before.texts[self.edit.file], self.edit.splices)
