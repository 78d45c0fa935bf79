"""`ledger.json`: all that an output folder must remember, and could not work out again."""

from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, ValidationError

from grader.batch.identity import Identity
from grader.core.changes import Change
from grader.core.errors import UsageError
from grader.core.records import Frozen
from grader.core.results import Adjustment, Applied
from grader.core.saving import save
from grader.core.student import LeftOut, Student
from grader.course.deadline import Deadline

FILE = "ledger.json"


class Version(Frozen):
    """What a student handed in at one time. Its files are in `graded-files`, under `digest`."""

    digest: str = ""
    entry: str = ""
    notes: tuple[str, ...] = ()
    origins: dict[str, str] = {}
    refusal: str = ""
    """Why it has no files, if the student is at fault."""
    fault: str = ""
    """Why it has no files, if the disk is."""
    source: str = ""
    """The folder or download that it came from, starting from the output folder."""
    submitted_at: datetime | None = None

    def is_same_work(self, other: "Version") -> bool:
        """The words of a refusal are not compared, since an upgrade can change them."""
        return (self.digest, self.fault) == (other.digest, other.fault)


class Submitter(Frozen):
    """One student or group, as their hand-in names them: no sheet has been applied."""

    student: Student
    versions: tuple[Version, ...]
    """The last one is graded."""
    removed: bool = False


class Grade(Frozen):
    """One student's published score, with enough detail to explain a later change."""

    student: Student
    """With what the roster and the times sheet added."""
    present: bool = True
    """False once they have been removed. The grade is kept, in case they come back."""
    score: float | None
    earned: tuple[float, float] | None
    """The last points before staff's adjustments that were not null, and their maximum."""
    digest: str
    points: dict[str, float | None]
    """By the label of the case."""
    follow_through: float = 0
    adjustments: tuple[Adjustment, ...]
    decisions: tuple[str, ...] = ()
    """The columns of the adjustments sheet that are filled in for them."""
    verdict: tuple[float | None, str] = (None, "")
    """Their override, and what staff wrote on reviewing their work."""
    verdict_digest: str = ""
    """Of the files that were graded when that was first applied."""

    @property
    def verdict_is_outdated(self) -> bool:
        return self.verdict != (None, "") and self.verdict_digest != self.digest


class CaseInputs(Frozen):
    run: str
    """A digest of all that its runs rest on, apart from the submission."""
    points: float
    void: bool


class GradingInputs(Frozen):
    """What all the scores of one grading rest on."""

    versions: dict[str, str] = {}
    scoring: str = ""
    """A digest of the weights, the thresholds and the instructor's own checks."""
    cases: dict[str, CaseInputs] = {}
    deadline: Deadline | None = None
    manual_points: float = 0
    course: str = ""
    """A digest of what the sheets said. Empty for a grading from before there was a ledger."""


class Ledger(Frozen):
    model_config = ConfigDict(extra="forbid")  # A key that is passed over could be the class.

    format: Literal[1] = 1
    assignment: Identity | None = None
    fingerprint: str = ""
    """Of the secret."""
    sheets: dict[str, str] = {}
    """The path of the roster, times and adjustments, from the output folder."""
    applied: dict[str, Applied] = {}
    """The roster and the times as they were at the last grading."""
    sheets_unknown: bool = False
    """The ledger was lost, and this one was put together from `results.json`."""
    had_roster: bool = False
    """Whether those results show that a roster was used."""
    adjusted: bool = False
    """Whether anything was filled in on the adjustments sheet."""
    never_lower: bool = False
    submitters: dict[str, Submitter] = {}
    left_out: dict[str, tuple[LeftOut, ...]] = {}
    """By the folder or download that they were in."""
    inputs: GradingInputs = GradingInputs()
    grades: dict[str, Grade] = {}
    changes: tuple[Change, ...] = ()

    def require_assignment(self, folder: Path) -> Identity:
        if self.assignment is None:
            raise UsageError(f"{folder} holds no graded class. Run `grader grade` first.")
        return self.assignment

    def but(self, **changed: object) -> Self:
        return self.model_copy(update=changed)

    def write(self, folder: Path) -> None:
        save(folder / FILE, self.model_dump_json() + "\n", private=True)

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / FILE).read_bytes())
        except OSError as error:
            raise UsageError(f"{folder / FILE}: {error.strerror}.") from error
        except ValidationError as error:
            raise UsageError(
                f"{folder / FILE} is damaged, or is from a newer maze-grader. Restore it from a "
                "backup. If you have none, move it away and grade again. The class is then read "
                "from results.json."
            ) from error
