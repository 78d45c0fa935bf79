"""Decides which runs each submission needs, and keeps the workers supplied with them.

In each part, a submission's first public case runs alone. If it cannot even be imported there, that
one record stands for every case of the part. Otherwise its other cases run side by side.
A part that falls short is then searched for a fix.
"""

import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Protocol

from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.cases.case import Case
from grader.core.errors import HostError, Refusal, UsageError
from grader.core.records import Failure, Record
from grader.core.results import SubmissionResult
from grader.core.student import Student
from grader.grading import scoring, task
from grader.grading.fixes import Mending, Pending, practice_case, starter_lines
from grader.grading.scoring import ScoredCase
from grader.grading.task import Task
from grader.intake.files import Files


class Submission(Protocol):
    @property
    def student(self) -> Student: ...
    def load(self) -> Files: ...


@dataclass(frozen=True)
class InMemory:
    files: Files
    student: Student = Student("agent")  # noqa: RUF009 (it is frozen)

    def load(self) -> Files:
        return self.files


class Memory(Protocol):
    """Where finished runs are kept."""

    def record(self, key: str) -> Record | None: ...
    def keep_record(self, key: str, record: Record) -> None: ...


class KeptInMemory:
    """Keeps runs for as long as this process needs them."""

    def __init__(self) -> None:
        self._records: dict[str, Record] = {}

    def record(self, key: str) -> Record | None:
        return self._records.get(key)

    def keep_record(self, key: str, record: Record) -> None:
        self._records[key] = record


@dataclass(frozen=True)
class Examined:
    result: SubmissionResult
    cases: tuple[ScoredCase, ...]
    files: Files | None = None
    """None if they were refused."""

    @property
    def faults(self) -> list[str]:
        """What went wrong with the grader or its machine, each problem once."""
        failures = (record.failure for scored in self.cases for record in scored.records)
        return list({one.text: None for one in failures if one and one.status == "grader_error"})


@dataclass(eq=False)
class _Progress:
    student: Student
    records: list[list[Record]]
    """For each case, its attempts so far."""
    files: Files | None = None
    running: set[int | str] = field(default_factory=set)
    """The numbers of cases, and the keys of work on a fix."""
    for_fixes: dict[str, Record] = field(default_factory=dict)
    fixed: dict[str, "_Progress"] = field(default_factory=dict)
    """The runs of its fixed files, by their digest."""
    owner: "_Progress | None" = None
    """For fixed files, the submission that they come from."""

    def receive(self, awaited: int | str, record: Record) -> None:
        self.running.remove(awaited)
        if isinstance(awaited, str):
            self.for_fixes[awaited] = record
        else:
            self.records[awaited].append(record)

    def give(self, numbers: Iterable[int], record: Record) -> None:
        """Let one record stand for all these cases."""
        for number in numbers:
            self.records[number] = [record]


@dataclass(eq=False)
class _Flight:
    """A task under way. Identical submissions wait for the same one."""

    key: str
    work: Callable[[], Record]
    waiting: list[tuple[_Progress, int | str]]
    tries: int = 0


@dataclass
class Scheduler:
    assignment: Assignment
    cases: Sequence[Case]
    executor: Executor
    memory: Memory | None = None
    window: int = 1
    """How many submissions are held at once, which bounds memory."""
    must_confine: bool = True
    finds_fixes: bool = True
    ran: int = field(default=0, init=False)
    reused: int = field(default=0, init=False)
    """Both count the runs of cases, and not the work on fixes."""

    def __post_init__(self) -> None:
        live = [number for number, case in enumerate(self.cases) if not case.void]
        self._order = sorted(live, key=lambda number: self.cases[number].hidden)
        self._by_part: dict[Part, list[int]] = {}
        for number in self._order:
            self._by_part.setdefault(self.assignment.part_of(self.cases[number]), []).append(number)
        self._starter = cache(partial(starter_lines, self.assignment))
        self._practice = cache(partial(practice_case, self.assignment))
        self._flights: dict[str, _Flight] = {}
        self._landed: queue.SimpleQueue[tuple[_Flight, Future[Record]]] = queue.SimpleQueue()

    def examine(self, submissions: Iterable[Submission]) -> Iterator[Examined]:
        """Yield each submission as it finishes. Its result does not depend on the order."""
        active: set[_Progress] = set()
        pending = iter(submissions)
        while True:
            if len(active) < self.window and (submission := next(pending, None)):
                touched = [self._admit(submission)]
                active.update(touched)
            elif active:
                touched = self._land(*self._landed.get())
            else:
                return
            for progress in touched:
                self._advance(progress)
                if not progress.running and (examined := self._score(progress)):
                    active.remove(progress)
                    yield examined

    def _admit(self, submission: Submission) -> _Progress:
        progress = _Progress(submission.student, [[] for _ in self.cases])
        try:
            progress.files = submission.load()
        except Refusal as refusal:
            failure = Failure(status="invalid", reason=str(refusal))
            progress.give(self._order, Record(failure=failure, loaded=False))
        except HostError as error:
            progress.give(self._order, task.grader_error(str(error)))
        return progress

    def _advance(self, progress: _Progress) -> None:
        """Start every run that can start now."""
        for part, numbers in self._by_part.items():
            if progress.files and part.file not in progress.files.contents:
                progress.give(numbers, _not_handed_in(part))
            else:
                self._advance_part(progress, numbers)

    def _advance_part(self, progress: _Progress, numbers: list[int]) -> None:
        first = progress.records[numbers[0]]
        for number in numbers:
            self._pursue(progress, number, first[0] if first else None)
            if not first:
                return
            if not first[0].loaded:
                progress.give(numbers, first[0])
                return

    def _pursue(self, progress: _Progress, number: int, earlier: Record | None) -> None:
        case, records = self.cases[number], progress.records[number]
        while number not in progress.running and scoring.wants_another_attempt(
            self.assignment, case, records
        ):
            assert progress.files
            wanted = Task(
                self.assignment, case, progress.files, len(records), self.must_confine, earlier
            )
            if self.memory and (kept := self.memory.record(wanted.key)):
                records.append(kept)
                self.reused += progress.owner is None
                continue
            self._await(progress, number, wanted.key, partial(task.run, wanted))

    def _await(
        self, progress: _Progress, awaited: int | str, key: str, work: Callable[[], Record]
    ) -> None:
        progress.running.add(awaited)
        if key not in self._flights:
            self._flights[key] = _Flight(key, work, [])
            self._launch(self._flights[key])
        self._flights[key].waiting.append((progress, awaited))

    def _launch(self, flight: _Flight) -> None:
        flight.tries += 1
        future = self.executor.submit(flight.work)
        future.add_done_callback(lambda done: self._landed.put((flight, done)))

    def _land(self, flight: _Flight, future: Future[Record]) -> list[_Progress]:
        try:
            record = future.result()
        except UsageError:
            raise
        except Exception as error:  # `task.run` raises nothing else, so its worker was lost.
            if flight.tries < task.TRIES:
                self._launch(flight)
                return []
            record = task.grader_error(f"a worker died: {error}")
        del self._flights[flight.key]
        self.ran += any(type(n) is int and not progress.owner for progress, n in flight.waiting)
        if self.memory and not (record.failure and record.failure.status == "grader_error"):
            self.memory.keep_record(flight.key, record)
        for progress, awaited in flight.waiting:
            progress.receive(awaited, record)
        return list(dict.fromkeys(progress.owner or progress for progress, _ in flight.waiting))

    def _score(self, progress: _Progress) -> Examined | None:
        """None while work on its fix is under way."""
        try:
            cases = scoring.score_cases(self.assignment, self.cases, progress.records)
        except UsageError as error:  # From a check of the instructor's own.
            raise UsageError(f"While scoring {progress.student.id}: {error}") from error
        files = progress.files
        digest, notes = (files.digest, files.notes) if files else ("", ())
        try:
            mending = self._mending(progress, files, cases) if files and self.finds_fixes else None
            cases = mending.pointed_cases() if mending else cases
            result = scoring.score_submission(progress.student, cases, digest, notes)
            return Examined(mending.completed(result) if mending else result, cases, files)
        except Pending:
            return None

    def _mending(self, progress: _Progress, files: Files, cases: Sequence[ScoredCase]) -> Mending:
        work = partial(self._done, progress), partial(self._graded, progress)
        shared = self._starter, self._practice
        return Mending(self.assignment, files, cases, self.must_confine, *work, *shared)

    def _done(self, progress: _Progress, key: str, work: Callable[[], Record]) -> Record:
        if known := progress.for_fixes.get(key) or (self.memory and self.memory.record(key)):
            return known
        self._await(progress, key, key, work)
        raise Pending

    def _graded(
        self, progress: _Progress, files: Files, numbers: Sequence[int]
    ) -> Sequence[ScoredCase]:
        blank = _Progress(progress.student, [[] for _ in self.cases], files, owner=progress)
        fixed = progress.fixed.setdefault(files.digest, blank)
        for own in self._by_part.values():
            if wanted := [number for number in own if number in numbers]:
                self._advance_part(fixed, wanted)
        if fixed.running:
            raise Pending
        cases = [self.cases[number] for number in numbers]
        return scoring.score_cases(self.assignment, cases, [fixed.records[n] for n in numbers])


def _not_handed_in(part: Part) -> Record:
    reason = f"This part needs the file {part.file}, which is not among those that you handed in."
    hint = "Hand in all the files together, under the names that the task gives."
    failure = Failure(status="invalid", reason=reason, hint=hint, is_absent=True)
    return Record(failure=failure, loaded=False)
