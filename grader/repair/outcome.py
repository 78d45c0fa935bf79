"""What a search leaves behind. It is stored like a run, and worded when it is shown."""

from typing import Self

from grader.core.records import Finding, Frozen, Record

SEARCH_FORMAT = 5
"""Part of every stored search's key. Raise it when a search could end differently."""


class Hunk(Frozen):
    """Lines of a file, from `start` up to `end` and counted from 0, and the text in their place."""

    file: str
    start: int
    end: int
    text: str


class Change(Frozen):
    """One edit of a proved fix."""

    file: str
    lines: tuple[int, ...]
    related: tuple[tuple[str, int], ...] = ()
    """Files and lines that it does not touch, and where the mistake may be all the same."""
    kind: str
    """Empty if it changes what an earlier edit wrote, of which the student is told nothing."""
    facts: dict[str, str]
    is_small: bool
    """It corrects a slip, and holds no piece of the algorithm that we wrote."""
    findings: tuple[Finding, ...] | None = None
    """What the program gets when this is its only fault; None if it is the only one anyway."""


class Outcome(Frozen):
    """For one part of one submission."""

    hunks: tuple[Hunk, ...] = ()
    changes: tuple[Change, ...] = ()
    """Both are empty unless the fix was proved."""
    suspects: tuple[tuple[str, int], ...] = ()
    """Without a fix: the files and lines where the fault most likely is."""
    candidates: int = 0
    problem: str = ""
    """For the grader's developers: what ended the search early."""

    def as_record(self) -> Record:
        return Record(data=self.model_dump(mode="json"))

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls.model_validate(record.data)
