"""How a class is to be graded. The ledger remembers what a regrade must not forget."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from grader.batch.ledger import Ledger
from grader.batch.submitters import Submitters
from grader.core.errors import UsageError
from grader.core.saving import relative
from grader.course.adjustments import is_blank
from grader.course.course import Course, load_course
from grader.course.deadline import Deadline

ADJUSTMENTS = "adjustments.csv"
SHEETS = ("roster", "times", "adjustments")


@dataclass(frozen=True)
class Options:
    """For the sheets and `never_lower`, None means "as before"."""

    jobs: int = 1
    unconfined: bool = False
    roster: Path | None = None
    times: Path | None = None
    adjustments: Path | None = None
    forget: tuple[str, ...] = ()
    """The sheets of earlier gradings that no longer apply."""
    never_lower: bool | None = None
    scheduler: str | None = None
    """The address of a Dask scheduler."""
    layout: str | None = None
    """How to read this call's submissions, where their names do not settle it."""
    same_assignment: bool = False
    """The instructor says that it is the folder's own, however it looks."""
    replace: bool = False
    """Take the hand-ins given, even where the folder has newer ones."""
    remove: tuple[str, ...] = ()
    restore: tuple[str, ...] = ()

    @property
    def sheets(self) -> dict[str, Path]:
        return {name: path for name in SHEETS if (path := getattr(self, name))}

    def course(
        self, submitters: Submitters, deadline: Deadline | None, manual_points: float
    ) -> Course:
        return load_course(
            [submitter.student for submitter in submitters.present],
            removed=submitters.removed,
            deadline=deadline,
            manual_points=manual_points,
            roster=self.roster,
            times=self.times,
            adjustments=self.adjustments,
        )

    def with_earlier_choices(self, ledger: Ledger, out: Path) -> Self:
        """With what was given at earlier gradings, so that nobody's extension is dropped."""
        chosen: dict[str, Any] = {
            name: getattr(self, name) or self._earlier(name, ledger, out) for name in SHEETS
        }
        own = out / ADJUSTMENTS
        if own.exists() and not chosen["adjustments"]:
            chosen["adjustments"] = own
        elif own.exists() and not own.samefile(chosen["adjustments"]) and not is_blank(own):
            raise UsageError(
                f"There are adjustments in {own} as well as in {chosen['adjustments']}. "
                "Move them all into one, and name it with --adjustments."
            )
        if self.never_lower is None:
            chosen["never_lower"] = ledger.never_lower
        return replace(self, **chosen)

    def recorded_in(self, ledger: Ledger, out: Path) -> Ledger:
        sheets = {name: relative(path, out) for name, path in self.sheets.items()}
        return ledger.but(
            sheets={"adjustments": ADJUSTMENTS} | sheets,
            sheets_unknown=False,
            adjusted=bool(self.adjustments and not is_blank(self.adjustments)),
            never_lower=self.never_lower,
        )

    def _earlier(self, name: str, ledger: Ledger, out: Path) -> Path | None:
        if name in self.forget or name not in ledger.sheets:
            return None
        is_own = name == "adjustments" and ledger.sheets[name] == ADJUSTMENTS
        path = out / ADJUSTMENTS if is_own else (out / ledger.sheets[name]).resolve()
        if path.exists():
            return path
        if is_own and not ledger.adjusted:
            return None
        raise UsageError(
            f"{out} was graded with {path}, which is gone. Put it back, or give its new place "
            f"with --{name}. To grade without it from now on, pass --forget {name}."
        )
