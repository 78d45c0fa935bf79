"""Writes the output folder. `feedback/` holds nothing but what its students may see."""

from collections import deque
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from grader.assignment import secret
from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment
from grader.batch import history, store
from grader.cases.case import Case
from grader.core.errors import UsageError
from grader.core.results import Results
from grader.core.saving import save
from grader.course.sheet import csv_text
from grader.exports.grades import grades_csv
from grader.grading import disclosure
from grader.grading.schedule import Examined

FEEDBACK, STAFF = "feedback", "staff"
_OURS = ("grades.csv", "index.html", "results.json", "changes.csv", FEEDBACK, STAFF)


class PageWriter:
    """Has the local workers write pages, never more than a backlog behind."""

    def __init__(self, executor: Executor, out: Path, assignment: Assignment, cases: Cases) -> None:
        self._executor, self._cases = executor, cases
        self._write = partial(_write_pages, out, assignment)
        self._pending: deque[tuple[Callable[[], None], Future[None]]] = deque()

    def write(self, examined: Examined, backlog: int) -> None:
        failed = [one.case for one in examined.cases if one.result.status != "passed"]
        practice = {c.label: like for c in failed if (like := self._cases.practice(c.name, c.part))}
        job = partial(self._write, examined, practice)
        self._pending.append((job, self._executor.submit(job)))
        self.finish(backlog)

    def finish(self, backlog: int = 0) -> None:
        while len(self._pending) > backlog:
            job, future = self._pending.popleft()
            try:
                future.result()
            except BrokenExecutor:
                job()


def _write_pages(
    out: Path, assignment: Assignment, examined: Examined, practice: Mapping[str, Case]
) -> None:
    from grader.reports.pages import feedback_page

    result, cases = examined.result, examined.cases
    views = {
        FEEDBACK: disclosure.for_student(assignment, result, cases, practice),
        STAFF: disclosure.for_staff(assignment, result, cases),
    }
    for folder, view in views.items():
        save(out / folder / f"{result.id}.html", feedback_page(view))


def write_summaries(out: Path, results: Results) -> None:
    from grader.reports.pages import index_page

    results.write(out, private=True)
    save(out / "grades.csv", grades_csv(results))
    save(out / "index.html", index_page(results))


def write_changes(out: Path, rows: list[list[str]]) -> None:
    """This regrade's changes, and a log of every regrade's."""
    save(out / "changes.csv", csv_text([history.COLUMNS, *rows]))
    log, now = out / "all-changes.csv", datetime.now(UTC).isoformat(timespec="seconds")
    if rows:
        earlier = (
            log.read_bytes() if log.exists() else csv_text([("when", *history.COLUMNS)]).encode()
        )
        save(log, earlier + csv_text([now, *row] for row in rows).encode())


def refuse_if_in_use(out: Path, submissions: Path) -> None:
    """Never write over what is not this grader's own."""
    if out.resolve() == submissions.resolve():
        raise UsageError(f"{out} holds the submissions. Give --out a folder of its own.")
    taken = [name for name in _OURS if (out / name).exists()]
    if taken and not (out / store.FILE).exists():
        try:
            Results.read(out)
        except UsageError:
            problem = f"{out / taken[0]} would be overwritten. Give --out a folder of its own."
            raise UsageError(problem) from None


def prepare(out: Path) -> None:
    """Keep the hidden mazes from other users, and from `git add .` in a course's repository."""
    (out / STAFF).mkdir(mode=0o700, exist_ok=True)
    if not (out / ".gitignore").exists():
        save(out / ".gitignore", f"{secret.FILE}\n{store.FILE}*\nresults.json\n{STAFF}/\n")


def remove_pages(out: Path, ids: Collection[str]) -> None:
    """Remove the pages of students who are no longer in the class, and any that a kill cut off."""
    for folder in (out / FEEDBACK, out / STAFF):
        for path in (*(folder / f"{gone}.html" for gone in ids), *folder.glob(".*.partial")):
            path.unlink(missing_ok=True)
