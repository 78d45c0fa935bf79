"""Grades one submission in this process, as `check` does."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.assignment import materials
from grader.assignment.loading import Assignment
from grader.cases.case import Case
from grader.core.errors import UsageError
from grader.core.phrases import printable
from grader.core.results import Results
from grader.core.saving import save
from grader.core.student import Student
from grader.core.versions import versions
from grader.grading import disclosure, task
from grader.grading.disclosure import View
from grader.grading.inline import Inline
from grader.grading.schedule import Examined, KeptInMemory, Scheduler
from grader.intake.expected import Expected
from grader.intake.files import Files
from grader.intake.submission import read_submission


@dataclass(frozen=True)
class OnDisk:
    """A file, folder or zip."""

    path: Path
    expected: Expected

    @property
    def student(self) -> Student:
        return Student(printable(self.path.resolve().stem) or "submission")

    def load(self) -> Files:
        return self._files

    @cached_property
    def _files(self) -> Files:
        return read_submission(self.path, self.expected)


class Session:
    """Makes each run once. It is the student's own code, so it runs even if unconfined."""

    def __init__(self, assignment: Assignment, submission: Path) -> None:
        self.assignment, self._memory = assignment, KeptInMemory()
        self._submission = OnDisk(submission, materials.expected(assignment))

    def examine(self, cases: Sequence[Case], *, finds_fixes: bool = False) -> Examined:
        given = self.assignment, cases, Inline(self.assignment), self._memory
        scheduler = Scheduler(*given, must_confine=False, finds_fixes=finds_fixes)
        (examined,) = scheduler.examine([self._submission])
        return examined

    def view(self, cases: Sequence[Case]) -> View:
        """The student's."""
        examined = self.examine(cases, finds_fixes=True)
        return disclosure.for_student(
            self.assignment, examined.result, examined.cases, examined.files
        )


def _results_of(view: View) -> Results:
    config = view.assignment.config
    return Results(
        title=config.title,
        interface=view.assignment.kind,
        sandbox=str(task.protection(view.assignment)),
        versions=versions(),
        submissions=(view.result,),
    )


def write(view: View, out: Path | None) -> Path:
    """Write the results and the page to `out`, or to a new temporary folder; return the page."""
    from grader.batch import ledger, store
    from grader.reports.pages import feedback_page

    if out and any((out / name).exists() for name in (ledger.FILE, store.FILE)):
        raise UsageError(f"{out} holds a graded class. Give --out another folder.")
    page = (out or Path(tempfile.mkdtemp(prefix="feedback-"))) / "feedback.html"
    _results_of(view).write(page.parent)
    save(page, feedback_page(view))
    return page
