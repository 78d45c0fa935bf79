"""The one result model. The terminal, HTML, CSV, JSON and JUnit are views of it."""

import hashlib
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError

from grader.core.errors import UsageError
from grader.core.records import FailureStatus, Finding, Frozen
from grader.core.saving import relative, save
from grader.core.student import LeftOut, Student

Status = Literal["passed", "partial", "failed", "skipped"] | FailureStatus


def case_label(part: str | None, name: str) -> str:
    """Such as `control/lake`. Unlike a name, it is unique in an assignment with parts."""
    return f"{part}/{name}" if part else name


class Check(Frozen):
    """One separately scored aspect of a case. `credit` runs from 0 to 1."""

    name: str
    credit: float
    points: float
    max_points: float


class CaseResult(Frozen):
    name: str
    part: str | None = None
    """None in an assignment that has no `[[part]]`."""
    hidden: bool
    status: Status
    points: float | None
    """None after a fault of the grader."""
    max_points: float
    quality: float | None = None
    steps: int = 0
    findings: tuple[Finding, ...] = ()
    reason: str = ""
    """Why there was no answer to score, in the grader's own words."""
    is_absent: bool = False
    """Whether that is because the part's file, function or class was not handed in."""
    checks: tuple[Check, ...] = ()
    attempt: int = 0
    """Which attempt counts, from 1; 0 when nothing ran."""
    attempts: int = 0
    may_vary: bool = False
    near_threshold: bool = False

    @property
    def label(self) -> str:
        return case_label(self.part, self.name)

    @property
    def falls_short(self) -> bool:
        return self.status not in ("passed", "skipped")


class Adjustment(Frozen):
    """A change that staff made to a score. `points` is signed."""

    kind: Literal["late", "extension", "manual", "override", "kept"]
    points: float
    comment: str = ""


class FollowThrough(Frozen):
    """Points for a part as it scores once its small slips are fixed, less a share for each."""

    part: str | None = None
    edits: int
    fixed: float
    """What the fixed program earned."""
    points: float
    """What this adds to the points of the part's cases."""


class SubmissionResult(Frozen):
    id: str
    score: float | None
    """`earned` plus the adjustments. None after a fault of the grader: never a zero."""
    max_score: float
    cases: tuple[CaseResult, ...]
    earned: float | None
    adjustments: tuple[Adjustment, ...] = ()
    student: Student
    digest: str = ""
    """Of the files that were graded; empty when they were refused."""
    notes: tuple[str, ...] = ()
    """What intake did to the files, such as grading one under another name."""
    fix: str | None = None
    """A unified diff of its files that makes it pass every public case, if one was found."""
    one_edit_from_full_marks: bool = False
    """For staff: `fix` is one small edit, and with it every case passes, the hidden ones too."""
    follow_through: tuple[FollowThrough, ...] = ()
    """`earned` includes these points."""

    @property
    def is_refused(self) -> bool:
        """Whether its files could not be taken in, through no fault of the grader."""
        return not self.digest and any(case.status == "invalid" for case in self.cases)


class Applied(Frozen):
    """A sheet as it was when the scores were made. Its path starts from the output folder."""

    path: str
    digest: str

    @classmethod
    def of(cls, sheet: Path, folder: Path) -> Self:
        content = sheet.read_bytes() if sheet.is_file() else b""
        return cls(path=relative(sheet, folder), digest=hashlib.sha256(content).hexdigest())


class Results(Frozen):
    format: Literal[1] = 1
    title: str
    interface: str
    sandbox: str
    """The protection that the host gave."""
    versions: dict[str, str] = {}
    submissions: tuple[SubmissionResult, ...]
    missing: tuple[str, ...] = ()
    """On the roster, with no submission."""
    unmatched: tuple[str, ...] = ()
    """Submitted, but not on the roster."""
    left_out: tuple[LeftOut, ...] = ()
    """The entries of the hand-in folder that are part of no submission."""
    notes: tuple[str, ...] = ()
    """What staff should know about the roster, and may need to act on."""
    adjustments: Applied | None = None

    def write(self, folder: Path, *, private: bool = False) -> None:
        save(folder / "results.json", self.model_dump_json(indent=1) + "\n", private=private)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Load what `grade` wrote in `folder`."""
        path = folder / "results.json"
        try:
            return cls.model_validate_json(path.read_bytes())
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}. Run `grader grade` first.") from error
        except ValidationError as error:
            raise UsageError(f"{path} is not a results file that this version reads.") from error


@dataclass(frozen=True)
class Outcome:
    """How one call of `grade` went."""

    results: Results
    ran: int
    reused: int
    changed: int | None
    """How many scores a regrade changed; None the first time."""
    faults: tuple[str, ...]
    """What went wrong with the host, each problem once."""
    sheets: tuple[Path, ...] = ()
    """Those of staff's that were read."""
    news: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What this call did to the class or to a decision, each with the students concerned."""
    reviewed: Container[str] = ()
    """The ids of those whose flags staff have marked as reviewed."""
