"""Writes each student's two pages as their result comes, and the index at the end."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import partial
from pathlib import Path

from grader.assignment.loading import Assignment
from grader.batch.folder import STAFF
from grader.batch.history import History
from grader.batch.preparation import Plan
from grader.core.results import Results, SubmissionResult
from grader.core.saving import save
from grader.course.adjustments import Decision
from grader.exports.folder import FEEDBACK
from grader.grading import disclosure
from grader.grading.schedule import Examined
from grader.reports.pages import feedback_page
from grader.reports.staff import pages as staff
from grader.reports.staff.class_list import ClassList
from grader.reports.staff.mistakes import Examples
from grader.reports.staff.review import Review


class Backlog:
    """Has the local workers do jobs, and never lets them fall more than `most` behind."""

    def __init__(self, executor: Executor, most: int) -> None:
        self._executor, self._most = executor, most
        self._pending: deque[tuple[Callable[[], None], Future[None]]] = deque()

    def add(self, job: Callable[[], None]) -> None:
        self._pending.append((job, self._executor.submit(job)))
        self._shorten(self._most)

    def finish(self) -> None:
        self._shorten(0)

    def _shorten(self, length: int) -> None:
        while len(self._pending) > length:
            job, future = self._pending.popleft()
            try:
                future.result()
            except BrokenExecutor:
                job()


class Pages:
    def __init__(
        self, assignment: Assignment, plan: Plan, past: History, into: Path, backlog: Backlog
    ) -> None:
        self._assignment, self._plan, self._past = assignment, plan, past
        self._into, self._backlog = into, backlog
        self._setting = staff.Setting(plan.applied["adjustments"].path, plan.course.deadline)
        self._neighbours = staff.neighbours(plan.course.students)
        self._unmatched = set(plan.course.unmatched)
        self._reviews: dict[str, Review] = {}
        self._examples = Examples()

    def add(self, examined: Examined) -> None:
        """Call it once the history has the result."""
        result = examined.result
        review = self._reviews[result.id] = self._review(result)
        view = disclosure.for_staff(self._assignment, result, examined.cases, examined.files)
        self._examples.consider(view)
        staffs = review, self._neighbours[result.id], self._setting
        self._backlog.add(partial(_write, self._into, self._assignment, examined, *staffs))

    def finish(self, results: Results) -> None:
        parts = self._assignment.parts
        everyone = ClassList(
            results,
            self._reviews,
            self._plan.course.absent,
            self._past.changes,
            removed=[student.id for student in self._plan.submitters.removed],
            parts=[(part.name, part.title) for part in parts if part.name],
        )
        save(self._into / "index.html", staff.index_page(everyone, self._examples, self._setting))
        save(self._into / STAFF / staff.CLASS_SCRIPT, staff.class_script(everyone))
        self._backlog.finish()

    def _review(self, result: SubmissionResult) -> Review:
        course = self._plan.course
        return Review(
            result,
            course.decisions.get(result.id, Decision()),
            self._past.grades[result.id].verdict_is_outdated,
            course.deadline,
            course.due(result.id),
            self._past.of(result.id),
            result.id in self._unmatched,
        )


def _write(
    into: Path,
    assignment: Assignment,
    examined: Examined,
    review: Review,
    around: staff.Neighbours,
    setting: staff.Setting,
) -> None:
    graded = assignment, examined.result, examined.cases, examined.files
    name = f"{examined.result.id}.html"
    save(into / FEEDBACK / name, feedback_page(disclosure.for_student(*graded)))
    page = staff.student_page(disclosure.for_staff(*graded), review, around, setting)
    save(into / STAFF / name, page)
