"""Grades a class into an output folder, from the secret to the last page."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader import scoring
from grader.assignment import secret
from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment
from grader.batch import folder, history, task, workers
from grader.batch.history import Entry
from grader.batch.inline import T
from grader.batch.schedule import Examined, Scheduler
from grader.batch.store import Store
from grader.course.course import Course, load_course
from grader.errors import HostError, UsageError
from grader.intake.collect import collect
from grader.intake.handin import Handin
from grader.results import Outcome, Results, SubmissionResult
from grader.sandbox.host import Protection
from grader.saving import save
from grader.versions import versions

ADJUSTMENTS = "adjustments.csv"
_SUBMISSIONS_FOR_EACH_JOB = 4


@dataclass(frozen=True)
class Options:
    """The sheets and `never_lower` are remembered by the folder: None means "as before"."""

    jobs: int = 1
    unconfined: bool = False
    roster: Path | None = None
    times: Path | None = None
    adjustments: Path | None = None
    never_lower: bool | None = None
    scheduler: str | None = None
    """The address of a Dask scheduler."""


def grade(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    options: Options,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Outcome:
    with contextlib.ExitStack() as stack:
        # The workers come first: they warm up meanwhile, and are forked before any thread starts.
        local = stack.enter_context(workers.local(assignment, options.jobs))
        handins = collect(submissions, assignment.interface.file)
        store = stack.enter_context(Store(out))
        batch = _Batch(assignment, out, store, _as_remembered(options, store, out), local)
        return batch.grade(handins, on_progress)


def open_cases(assignment: Assignment, out: Path, store: Store) -> Cases:
    """The assignment's cases under the secret that `out` is graded with, made now if need be."""
    found = secret.find(assignment.folder, out, store.setting("fingerprint")) or secret.create(out)
    store.set("fingerprint", secret.fingerprint(found))
    return Cases(assignment, found, store.remember)


def _as_remembered(options: Options, store: Store, out: Path) -> Options:
    """So that forgetting an option at a regrade drops nobody's extension."""
    sheets: dict[str, Path | None] = {}
    for name in ("roster", "times", "adjustments"):
        earlier = store.setting(name)
        sheets[name] = getattr(options, name) or (out / earlier if earlier else None)
    if not sheets["adjustments"] and (out / ADJUSTMENTS).exists():
        sheets["adjustments"] = out / ADJUSTMENTS
    never_lower = options.never_lower
    if never_lower is None:
        never_lower = store.setting("never_lower") == "True"
    return replace(options, never_lower=never_lower, **sheets)  # type: ignore[arg-type]


@dataclass
class _Batch:
    assignment: Assignment
    out: Path
    store: Store
    options: Options
    local: Executor

    def grade(self, handins: list[Handin], on_progress: Callable[[int, int], None]) -> Outcome:
        course = self._course(handins)
        cases = open_cases(self.assignment, self.out, self.store)
        graded = cases.all()
        self._remember(course)
        pages = _Pages(self.local, partial(folder.write_pages, self.out, self.assignment), cases)
        before = {id: Entry.model_validate_json(one) for id, one in self.store.published().items()}
        after: dict[str, Entry] = {}
        results: dict[str, SubmissionResult] = {}
        faults: dict[str, None] = {}
        with self._executor() as (executor, jobs):
            protection = self._protection(executor)
            window = _SUBMISSIONS_FOR_EACH_JOB * jobs if jobs > 1 else 1
            must_confine = protection.confined
            scheduler = Scheduler(
                self.assignment, graded, executor, self.store, window, must_confine
            )
            on_progress(0, len(handins))
            enrolled = zip(handins, course.students, strict=True)
            for one in scheduler.examine(replace(h, student=student) for h, student in enrolled):
                id = one.result.id
                examined = replace(one, result=self._adjust(one.result, course, before.get(id)))
                results[id] = examined.result
                after[id] = Entry.of(self.assignment, examined, before.get(id))
                faults |= dict.fromkeys(_faults(examined))
                pages.write(examined, backlog=window)
                on_progress(len(results), len(handins))
        pages.finish()
        summary = Results(
            title=self.assignment.config.title,
            interface=self.assignment.config.interface,
            sandbox=str(protection),
            versions=versions(),
            submissions=tuple(results[student.id] for student in course.students),
            missing=course.missing,
            unmatched=course.unmatched,
        )
        changed = self._publish(summary, before, after)
        return Outcome(summary, scheduler.ran, scheduler.reused, changed, tuple(faults))

    @contextlib.contextmanager
    def _executor(self) -> Iterator[tuple[Executor, int]]:
        """Where runs go, and how many at once."""
        if self.options.scheduler is None:
            yield self.local, self.options.jobs
        else:
            from grader.batch.cluster import connect

            with connect(self.options.scheduler) as cluster:
                yield cluster

    def _protection(self, executor: Executor) -> Protection:
        protection = _insist(executor, task.inspect, self.assignment)
        if not (protection.confined or self.options.unconfined):
            raise UsageError(
                "This machine cannot confine submissions, so they could read the hidden mazes and "
                "your files. Run `grader doctor` to see why, or pass --unconfined to accept that."
            )
        return protection

    def _course(self, handins: list[Handin]) -> Course:
        config, options = self.assignment.config, self.options
        return load_course(
            [handin.student for handin in handins],
            deadline=config.deadline,
            manual_points=config.manual_points,
            roster=options.roster,
            times=options.times,
            adjustments=options.adjustments,
        )

    def _remember(self, course: Course) -> None:
        """A path inside the output folder is kept relative to it, so that the folder can move."""
        paths = {name: getattr(self.options, name) for name in ("roster", "times", "adjustments")}
        out = self.out.resolve()
        for name, path in {**paths, "assignment": self.assignment.folder}.items():
            if path and (path := path.resolve()) != out / ADJUSTMENTS:
                self.store.set(
                    name, str(path.relative_to(out) if path.is_relative_to(out) else path)
                )
            elif path:
                self.store.set(name, "")
        self.store.set("never_lower", str(self.options.never_lower))
        if not (self.out / ".gitignore").exists() and not (self.out / ".git").exists():
            save(self.out / ".gitignore", f"{secret.FILE}\nruns.sqlite*\nstaff/\n")

    def _adjust(
        self, result: SubmissionResult, course: Course, before: Entry | None
    ) -> SubmissionResult:
        manual_points = self.assignment.config.manual_points
        changes = course.adjust(result.id, result.earned, result.max_score)
        if self.options.never_lower:
            kept = history.kept_from_falling(
                scoring.adjusted(result, changes, manual_points), before
            )
            changes = (*changes, *kept)
        return scoring.adjusted(result, changes, manual_points)

    def _publish(
        self, results: Results, before: dict[str, Entry], after: dict[str, Entry]
    ) -> int | None:
        """The store learns of it last, so that a resumed regrade lists the same changes."""
        folder.write_summaries(self.out, results)
        folder.remove_pages(self.out, before.keys() - after.keys())
        changed = None
        if before:
            text, changed = history.changes_csv(before, after)
            save(self.out / "changes.csv", text)
        self.store.publish({id: entry.model_dump_json() for id, entry in after.items()})
        return changed


class _Pages:
    """Has the local workers write pages, never more than a backlog behind."""

    def __init__(self, executor: Executor, write: Callable[..., None], cases: Cases) -> None:
        self._executor, self._write, self._cases = executor, write, cases
        self._pending: deque[tuple[Callable[[], None], Future[None]]] = deque()

    def write(self, examined: Examined, backlog: int) -> None:
        failed = [one.case.name for one in examined.cases if one.result.status != "passed"]
        practice = {name: case for name in failed if (case := self._cases.practice(name))}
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


def _insist(executor: Executor, work: Callable[[Assignment], T], assignment: Assignment) -> T:
    """Have a worker do it, trying again if that worker dies."""
    for _ in range(task.TRIES - 1):
        with contextlib.suppress(BrokenExecutor, HostError):
            return executor.submit(work, assignment).result()
    return executor.submit(work, assignment).result()


def _faults(examined: Examined) -> list[str]:
    failures = (record.failure for scored in examined.cases for record in scored.records)
    return [failure.text for failure in failures if failure and failure.status == "grader_error"]
