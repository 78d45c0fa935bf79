"""Grades a class into an output folder, from the secret to the last page."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment import materials
from grader.assignment.loading import SHIPPED, Assignment
from grader.batch import folder, history
from grader.batch.history import Entry
from grader.batch.mazes import open_cases
from grader.batch.options import ADJUSTMENTS, Options
from grader.batch.store import Store
from grader.core.errors import HostError, UsageError
from grader.core.results import Applied, Outcome, Results, SubmissionResult
from grader.core.versions import versions
from grader.course.adjustments import write_blank_sheet
from grader.course.course import Course, load_course
from grader.grading import scoring, task, workers
from grader.grading.inline import T
from grader.grading.schedule import Examined, Scheduler
from grader.intake.collect import Collected, collect
from grader.intake.handin import Handin
from grader.sandbox.host import Protection

_SUBMISSIONS_FOR_EACH_JOB = 4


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
        collected = collect(submissions, materials.expected(assignment), options.layout)
        folder.refuse_if_in_use(out, submissions)
        store = stack.enter_context(Store(out))
        batch = _Batch(assignment, out, store, options.recalled(store), local)
        return batch.grade(collected, on_progress)


@dataclass
class _Batch:
    assignment: Assignment
    out: Path
    store: Store
    options: Options
    local: Executor

    def grade(self, collected: Collected, on_progress: Callable[[int, int], None]) -> Outcome:
        handins = collected.handins
        adjustments = self.options.adjustments or self.out / ADJUSTMENTS
        if not self.options.adjustments:
            write_blank_sheet(adjustments, [handin.student for handin in handins])
        applied = Applied.of(adjustments, self.out)
        course = self._course(handins)
        folder.prepare(self.out)
        cases = open_cases(
            self.assignment, self.store, self.local if self.options.jobs > 1 else None
        )
        graded = cases.all()
        self.options.remember(self.store)
        shipped = self.assignment.folder.parent == SHIPPED
        self.store.set("shipped", self.assignment.folder.name if shipped else "")
        self.store.set_path("assignment", None if shipped else self.assignment.folder)
        pages = folder.PageWriter(self.local, self.out, self.assignment, cases)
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
            interface=self.assignment.kind,
            sandbox=str(protection),
            versions=versions(),
            submissions=tuple(results[student.id] for student in course.students),
            missing=course.missing,
            unmatched=course.unmatched,
            left_out=collected.left_out,
            notes=course.notes,
            adjustments=applied,
        )
        changed = self._publish(summary, before, after)
        return Outcome(
            summary, scheduler.ran, scheduler.reused, changed, tuple(faults), self.options.sheets
        )

    @contextlib.contextmanager
    def _executor(self) -> Iterator[tuple[Executor, int]]:
        """Where runs go, and how many at once."""
        if self.options.scheduler is None:
            yield self.local, self.options.jobs
        else:
            from grader.grading.cluster import connect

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

    def _adjust(
        self, result: SubmissionResult, course: Course, before: Entry | None
    ) -> SubmissionResult:
        """Staff's adjustments go on top of the points that stand, so any can be taken back."""
        kept = history.kept_from_falling(result, before) if self.options.never_lower else ()
        earned = scoring.adjusted(result, kept, 0).score
        changes = (*kept, *course.adjust(result.id, earned, result.max_score))
        return scoring.adjusted(result, changes, self.assignment.config.manual_points)

    def _publish(
        self, results: Results, before: dict[str, Entry], after: dict[str, Entry]
    ) -> int | None:
        """The store learns of it last, so that a resumed regrade lists the same changes."""
        folder.write_summaries(self.out, results)
        gone = {
            id: one.model_copy(update={"present": False})
            for id, one in before.items()
            if id not in after
        }
        folder.remove_pages(self.out, gone)
        changes = history.changes(before, after) if before else None
        if changes is not None:
            folder.write_changes(self.out, changes)
        self.store.publish({id: entry.model_dump_json() for id, entry in (gone | after).items()})
        return None if changes is None else len(changes)


def _insist(executor: Executor, work: Callable[[Assignment], T], assignment: Assignment) -> T:
    """Have a worker do it, trying again if that worker dies."""
    for _ in range(task.TRIES - 1):
        with contextlib.suppress(BrokenExecutor, HostError):
            return executor.submit(work, assignment).result()
    return executor.submit(work, assignment).result()


def _faults(examined: Examined) -> list[str]:
    failures = (record.failure for scored in examined.cases for record in scored.records)
    return [failure.text for failure in failures if failure and failure.status == "grader_error"]
