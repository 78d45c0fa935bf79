"""Grades a class into an output folder, from the secret to the last page."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.assignment import materials
from grader.assignment.loading import Assignment, load
from grader.batch import folder, history, publishing
from grader.batch.history import History
from grader.batch.identity import Identity
from grader.batch.ledger import GradingInputs
from grader.batch.mazes import all_cases
from grader.batch.options import Options
from grader.batch.pages import Backlog, Pages
from grader.batch.preparation import Delivery, Plan, prepare
from grader.batch.recovery import open_ledger
from grader.batch.store import Store
from grader.batch.submitters import Stored
from grader.cases.case import Case
from grader.core.errors import HostError, UsageError
from grader.core.results import Outcome, Results, SubmissionResult
from grader.core.versions import versions
from grader.exports import folder as exports
from grader.grading import adapters, scoring, task, workers
from grader.grading.inline import T
from grader.grading.schedule import Examined, Scheduler
from grader.intake.collect import collect
from grader.sandbox.host import Protection

Progress = Callable[[int, int], None]
"""Is told how many submissions are done, and how many there are."""

_SUBMISSIONS_FOR_EACH_JOB = 4
_DECIDED_EARLIER = "Their files have changed since you wrote their override or review, so check it"
_OUTDATED = "These exports were out of date and have been deleted, so export again"


def grade(
    assignment: Assignment,
    submissions: Path | None,
    out: Path,
    options: Options,
    on_progress: Progress = lambda done, total: None,
) -> Outcome:
    """Add `submissions`, if there are any, to the class in `out`, and grade all of it."""
    if submissions is None:
        _identity(out)  # Before anything is written to what may be the wrong folder.
    with contextlib.ExitStack() as stack:
        # The workers come first: they warm up meanwhile, and are forked before any thread starts.
        local = stack.enter_context(workers.local(assignment, options.jobs))
        delivery = None
        if submissions:
            collected = collect(submissions, materials.expected(assignment), options.layout)
            delivery = Delivery(submissions, collected)
        folder.refuse_if_in_use(out, submissions)
        stack.enter_context(publishing.writing(out))
        store = stack.enter_context(Store(out))
        plan = prepare(assignment, delivery, store, options)
        helpers = local if options.jobs > 1 else None
        cases = all_cases(assignment, plan.secret, store, helpers)
        with publishing.next_grading(out) as into:
            return _Batch(assignment, plan, store, local, into).grade(cases, on_progress)


def assignment_of(out: Path) -> Assignment:
    """The one that the folder was graded with."""
    return load(str(_identity(out).folder(out)))


def _identity(out: Path) -> Identity:
    with publishing.reading(out), Store(out, read_only=True) as store:
        return open_ledger(store).require_assignment(out)


@dataclass
class _Batch:
    assignment: Assignment
    plan: Plan
    store: Store
    local: Executor
    into: Path
    """The folder that this grading is written to, until it is whole."""
    results: dict[str, SubmissionResult] = field(default_factory=dict)
    faults: dict[str, None] = field(default_factory=dict)

    def grade(self, cases: list[Case], on_progress: Progress) -> Outcome:
        plan = self.plan
        inputs = history.inputs_of(self.assignment, cases, plan.course)
        past = History(plan.ledger, inputs)
        folder.make_page_folders(self.into, self.store.folder, plan.ledger.grades)
        with self._executor() as (executor, jobs):
            protection = self._protection(executor)
            window = _SUBMISSIONS_FOR_EACH_JOB * jobs if jobs > 1 else 1
            scheduler = Scheduler(
                self.assignment, cases, executor, self.store, window, protection.confined
            )
            adapters.require_working(
                self.assignment, cases, executor, self.store, protection.confined
            )
            failures = adapters.Failures(self.assignment)
            backlog = Backlog(self.local, window)
            pages = Pages(self.assignment, plan, past, self.into, backlog)
            on_progress(0, len(plan.course.students))
            for one in scheduler.examine(self._handins()):
                failures.add(one)
                pages.add(self._with_adjustments(one, past))
                on_progress(len(self.results), len(plan.course.students))
        failures.require_working()
        summary = self._summary(protection)
        removed = self._write_class_files(summary, inputs, past, pages)
        return Outcome(
            summary,
            scheduler.ran,
            scheduler.reused,
            len(past.latest) if plan.ledger.grades else None,
            tuple(self.faults),
            tuple(plan.options.sheets.values()),
            plan.news | {_DECIDED_EARLIER: past.decided_on_other_work(), _OUTDATED: removed},
            {id for id, one in plan.course.decisions.items() if one.reviewed},
        )

    def _handins(self) -> Iterator[Stored]:
        for student in self.plan.course.students:
            versions = self.plan.submitters.all[student.id].versions
            yield Stored(student, versions[-1], self.store.folder)

    @contextlib.contextmanager
    def _executor(self) -> Iterator[tuple[Executor, int]]:
        """Where runs go, and how many at once."""
        if self.plan.options.scheduler is None:
            yield self.local, self.plan.options.jobs
        else:
            from grader.grading.cluster import connect

            with connect(self.plan.options.scheduler) as cluster:
                yield cluster

    def _protection(self, executor: Executor) -> Protection:
        protection = _with_retries(executor, task.inspect, self.assignment)
        if not (protection.confined or self.plan.options.unconfined):
            raise UsageError(
                "This machine cannot confine submissions, so they could read the hidden mazes and "
                "your files. Run `grader doctor` to see why, or pass --unconfined to accept that."
            )
        return protection

    def _with_adjustments(self, examined: Examined, past: History) -> Examined:
        """Staff's adjustments go on top of the points that stand, so any can be taken back."""
        result, course = examined.result, self.plan.course
        kept = past.kept_from_falling(result) if self.plan.options.never_lower else ()
        earned = scoring.adjusted(result, kept, 0).score
        changes = (*kept, *course.adjust(result.id, earned, result.max_score))
        result = scoring.adjusted(result, changes, self.assignment.config.manual_points)
        self.results[result.id] = result
        self.faults |= dict.fromkeys(examined.faults)
        past.add(result, course.decisions.get(result.id))
        return replace(examined, result=result)

    def _summary(self, protection: Protection) -> Results:
        course = self.plan.course
        return Results(
            title=self.assignment.config.title,
            interface=self.assignment.kind,
            sandbox=str(protection),
            versions=versions(),
            submissions=tuple(self.results[student.id] for student in course.students),
            missing=course.missing,
            unmatched=course.unmatched,
            left_out=tuple(one for entries in self.plan.left_out.values() for one in entries),
            notes=course.notes,
            adjustments=self.plan.applied["adjustments"],
        )

    def _write_class_files(
        self, summary: Results, inputs: GradingInputs, past: History, pages: Pages
    ) -> list[str]:
        """Write what concerns the whole class. Returns the exports that this outdates."""
        plan, out = self.plan, self.store.folder
        for id in plan.ledger.grades.keys() - self.results.keys():
            past.remove(id)
        ledger = plan.ledger.but(
            assignment=Identity.of(self.assignment, out),
            applied={name: one for name, one in plan.applied.items() if name != "adjustments"},
            submitters=plan.submitters.all,
            left_out=plan.left_out,
            inputs=inputs,
            grades=past.grades,
            changes=past.changes,
        )
        folder.write_summaries(self.into, summary, ledger, bool(plan.ledger.grades))
        pages.finish(summary)
        if ledger.but(applied={}) == plan.ledger.but(applied={}):
            return []
        return exports.remove(out, exports.EVERY_EXPORT, plan.options.sheets.values())


def _with_retries(executor: Executor, work: Callable[[Assignment], T], assignment: Assignment) -> T:
    """Have a worker do it, trying again if that worker dies."""
    for _ in range(task.TRIES - 1):
        with contextlib.suppress(BrokenExecutor, HostError):
            return executor.submit(work, assignment).result()
    return executor.submit(work, assignment).result()
