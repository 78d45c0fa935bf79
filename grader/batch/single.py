"""Grades one submission in this process, as `check` does."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.assignment import materials
from grader.assignment.loading import Assignment
from grader.cases.case import Case
from grader.core.errors import UsageError
from grader.core.results import Results
from grader.core.saving import save
from grader.core.student import Student
from grader.core.versions import versions
from grader.grading import disclosure, task
from grader.grading.disclosure import View
from grader.grading.inline import Inline
from grader.grading.schedule import Scheduler
from grader.intake.expected import Expected
from grader.intake.files import Files
from grader.intake.names import printable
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
        return read_submission(self.path, self.expected)


def check(assignment: Assignment, cases: Sequence[Case], submission: Path) -> View:
    """The student's view. It is their own code, so it runs even where it cannot be confined."""
    scheduler = Scheduler(assignment, cases, Inline(assignment), must_confine=False)
    (examined,) = scheduler.examine([OnDisk(submission, materials.expected(assignment))])
    return disclosure.for_student(assignment, examined.result, examined.cases, examined.files)


def results_of(view: View) -> Results:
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
    results_of(view).write(page.parent)
    save(page, feedback_page(view))
    return page
