"""Gathers all that one student's grade rests on, and repeats the runs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.loading import SHIPPED, Assignment, load
from grader.batch import store as stores
from grader.batch.mazes import open_cases
from grader.batch.store import Store
from grader.cases.case import Case
from grader.core.errors import HostError, UsageError, suggest
from grader.core.records import Record
from grader.core.results import Results, SubmissionResult
from grader.grading import task
from grader.intake.files import Files
from grader.sandbox.host import Protection


@dataclass(frozen=True)
class Attempt:
    task: task.Task
    kept: Record | None
    """None if the case has changed since, or the host spoilt the run."""
    repeated: Record | None

    @property
    def agrees(self) -> bool:
        return not (self.kept and self.repeated) or _outcome(self.kept) == _outcome(self.repeated)


@dataclass(frozen=True)
class Appeal:
    results: Results
    result: SubmissionResult
    files: Files
    cases: tuple[Case, ...]
    attempts: tuple[Attempt, ...]


def review(
    out: Path,
    student: str,
    names: Collection[str],
    moved_to: str | None,
    *,
    rerun: bool,
) -> Appeal:
    results = Results.read(out)
    result, must_confine = _find(results, student), results.sandbox != str(Protection())
    graded = [case.name for case in result.cases]
    for name in set(names) - set(graded):
        raise UsageError(f"No case is named {name!r}. {suggest(name, graded)}")
    if not (out / stores.FILE).exists():
        raise UsageError(f"{out} has no {stores.FILE}, so its runs cannot be shown.")
    with Store(out) as store:
        assignment = load(moved_to or _recorded_assignment(store))
        built = open_cases(assignment, store)
        tables = [table for table in assignment.config.maze if table.name in (names or graded)]
        cases = tuple(map(built.build, tables))
        files = store.files(result.digest, assignment.entries[0])
        tasks = _tasks(assignment, cases, files, result, must_confine) if result.digest else ()
        kept = [(one, store.record(one.key)) for one in tasks]
    if kept and kept[0][1] and not kept[0][1].loaded:
        kept = kept[:1]  # It failed on import, and that run stood for every case.
    attempts = (Attempt(one, record, _repeat(one) if rerun else None) for one, record in kept)
    return Appeal(results, result, files, cases, tuple(attempts))


def _recorded_assignment(store: Store) -> str:
    folder = store.path("assignment") or SHIPPED / str(store.setting("shipped"))
    if not folder.exists():
        raise UsageError(f"The assignment is no longer in {folder}. Name it with --assignment.")
    return str(folder)


def _find(results: Results, student: str) -> SubmissionResult:
    """By id, or else by a name, login or address that only one submission has."""
    by_id = {one.id: one for one in results.submissions}
    if student in by_id:
        return by_id[student]
    matches = [
        one
        for one in results.submissions
        for person in one.student.people
        if student.casefold()
        in map(str.casefold, (one.id, person.name, person.login, person.email))
    ]
    if len({one.id for one in matches}) == 1:
        return matches[0]
    choices = [one.id for one in matches] or list(by_id)
    raise UsageError(f"{student!r} names no single student. {suggest(student, choices)[:300]}")


def _tasks(
    assignment: Assignment,
    cases: Collection[Case],
    files: Files,
    result: SubmissionResult,
    must_confine: bool,
) -> Iterator[task.Task]:
    attempts = {case.name: case.attempts for case in result.cases}
    for case in sorted(cases, key=lambda case: case.hidden):
        for attempt in range(0 if case.void else attempts[case.name]):
            yield task.Task(assignment, case, files, attempt, must_confine)


def _repeat(one: task.Task) -> Record:
    record = task.run(one)
    if record.failure and record.failure.status == "grader_error":
        raise HostError(record.failure.text)
    return record


def _outcome(record: Record) -> object:
    """All that a score can rest on. A run that was stopped has no fixed number of steps."""
    if record.failure:
        return record.failure.status
    return record.quality, record.steps, repr(record.measures)
