"""Decides which runs each submission needs, and keeps the workers supplied with them.

A submission's first public case runs alone. If it cannot even be imported there, that one record
stands for every case. Otherwise its other cases run side by side.
"""

import queue
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Protocol

from grader.assignment.loading import Assignment
from grader.cases.case import Case
from grader.core.errors import HostError, Refusal, UsageError
from grader.core.records import Failure, Record
from grader.core.results import SubmissionResult
from grader.core.student import Student
from grader.grading import scoring, task
from grader.grading.scoring import ScoredCase
from grader.grading.task import Task
from grader.intake.files import Files


class Submission(Protocol):
    @property
    def student(self) -> Student: ...
    def load(self) -> Files: ...


class Memory(Protocol):
    """Where finished runs are kept."""

    def record(self, key: str) -> Record | None: ...
    def keep_record(self, key: str, record: Record) -> None: ...
    def keep_files(self, files: Files) -> None: ...


@dataclass(frozen=True)
class Examined:
    result: SubmissionResult
    cases: tuple[ScoredCase, ...]


@dataclass(eq=False)
class _Progress:
    student: Student
    records: list[list[Record]]
    """For each case, its attempts so far."""
    files: Files | None = None
    running: set[int] = field(default_factory=set)


@dataclass(eq=False)
class _Flight:
    """A task under way. Identical submissions wait for the same one."""

    task: Task
    waiting: list[tuple[_Progress, int]]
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
    ran: int = field(default=0, init=False)
    reused: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        live = [number for number, case in enumerate(self.cases) if not case.void]
        self._order = sorted(live, key=lambda number: self.cases[number].hidden)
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
                if not progress.running:
                    active.remove(progress)
                    yield self._score(progress)

    def _admit(self, submission: Submission) -> _Progress:
        progress = _Progress(submission.student, [[] for _ in self.cases])
        try:
            progress.files = submission.load()
        except Refusal as refusal:
            failure = Failure(status="invalid", reason=str(refusal))
            self._apply_to_all(progress, Record(failure=failure, loaded=False))
        except HostError as error:
            self._apply_to_all(progress, task.grader_error(str(error)))
        if self.memory and progress.files:
            self.memory.keep_files(progress.files)
        return progress

    def _apply_to_all(self, progress: _Progress, record: Record) -> None:
        for number in self._order:
            progress.records[number] = [record]

    def _advance(self, progress: _Progress) -> None:
        """Start every run that can start now."""
        for number in self._order:
            self._pursue(progress, number)
            first = progress.records[self._order[0]]
            if not first:
                return
            if not first[0].loaded:
                self._apply_to_all(progress, first[0])
                return

    def _pursue(self, progress: _Progress, number: int) -> None:
        case, records = self.cases[number], progress.records[number]
        while number not in progress.running and scoring.wants_another_attempt(
            self.assignment, case, records
        ):
            assert progress.files
            wanted = Task(self.assignment, case, progress.files, len(records), self.must_confine)
            if self.memory and (kept := self.memory.record(wanted.key)):
                records.append(kept)
                self.reused += 1
                continue
            progress.running.add(number)
            if wanted.key not in self._flights:
                self._flights[wanted.key] = _Flight(wanted, [])
                self._launch(self._flights[wanted.key])
            self._flights[wanted.key].waiting.append((progress, number))

    def _launch(self, flight: _Flight) -> None:
        flight.tries += 1
        future = self.executor.submit(task.run, flight.task)
        future.add_done_callback(lambda done: self._landed.put((flight, done)))

    def _land(self, flight: _Flight, future: Future[Record]) -> list[_Progress]:
        try:
            record = future.result()
        except Exception as error:  # `task.run` raises nothing, so its worker was lost.
            if flight.tries < task.TRIES:
                self._launch(flight)
                return []
            record = task.grader_error(f"a worker died: {error}")
        del self._flights[flight.task.key]
        self.ran += 1
        if self.memory and not (record.failure and record.failure.status == "grader_error"):
            self.memory.keep_record(flight.task.key, record)
        for progress, number in flight.waiting:
            progress.running.remove(number)
            progress.records[number].append(record)
        return list(dict.fromkeys(progress for progress, _ in flight.waiting))

    def _score(self, progress: _Progress) -> Examined:
        try:
            cases = scoring.score_cases(self.assignment, self.cases, progress.records)
        except UsageError as error:  # From a check of the instructor's own.
            raise UsageError(f"While scoring {progress.student.id}: {error}") from error
        files = progress.files
        digest, notes = (files.digest, files.notes) if files else ("", ())
        return Examined(scoring.score_submission(progress.student, cases, digest, notes), cases)
