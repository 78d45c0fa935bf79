"""Gathers all that one student's grade rests on, and repeats the runs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment import secret
from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment, load
from grader.batch import graded_files, publishing, recovery, submitters
from grader.batch.identity import Identity
from grader.batch.store import Store
from grader.cases.case import Case
from grader.core.changes import Change
from grader.core.errors import HostError, UsageError, suggest
from grader.core.records import Record
from grader.core.results import CaseResult, Results, SubmissionResult, case_label
from grader.grading import task
from grader.grading.task import Task
from grader.intake.files import Files
from grader.sandbox.host import Protection


@dataclass(frozen=True)
class Attempt:
    task: Task
    kept: Record | None
    """None if the case or the grader has changed since, or the host spoilt the run."""
    repeated: Record | None = None

    @property
    def agrees(self) -> bool:
        return not (self.kept and self.repeated) or _outcome(self.kept) == _outcome(self.repeated)


@dataclass(frozen=True)
class Appeal:
    results: Results
    result: SubmissionResult
    changes: Sequence[Change]
    files: Files
    shown: Sequence[CaseResult]
    cases: Mapping[str, Case]
    """By label. One that the assignment no longer has is absent."""
    attempts: Sequence[Attempt]


def review(
    out: Path, student: str, names: Collection[str], moved_to: str | None, *, rerun: bool
) -> Appeal:
    """Nothing is written, so the folder may be read-only."""
    with publishing.reading(out), Store(out, read_only=True) as store:
        results, ledger = Results.read(out), recovery.open_ledger(store)
        id = submitters.find((one.student for one in results.submissions), student).id
        result = next(one for one in results.submissions if one.id == id)
        shown = _chosen(result.cases, names)
        assignment = _assignment(ledger.require_assignment(out), moved_to, out)
        if (found := secret.find(assignment.folder, out, ledger.fingerprint)) is None:
            raise UsageError(f"The secret of {out} was not found. Set {secret.VARIABLE} to it.")
        cases = _graded_cases(assignment, Cases(assignment, found, store.mazes()), result)
        files = Files(assignment.entries[0], _contents(store, result.digest))
        confined = results.sandbox != str(Protection())
        attempts = list(_attempts(assignment, cases, files, result, confined, store))
    labels = {case.label for case in shown}
    attempts = [one for one in attempts if one.task.case.label in labels]
    if rerun:
        attempts = [replace(one, repeated=_repeat(one.task)) for one in attempts]
    changes = [change for change in ledger.changes if change.id == id]
    return Appeal(results, result, changes, files, shown, cases, attempts)


def _chosen(cases: Sequence[CaseResult], names: Collection[str]) -> list[CaseResult]:
    """A name stands for a case in every part, for a whole part, or as `part/case` for one."""
    known = dict.fromkeys(name for case in cases for name in _names(case))
    for name in set(names) - set(known):
        raise UsageError(f"No case or part is named {name!r}. {suggest(name, known)}")
    return [case for case in cases if not names or set(names) & set(_names(case))]


def _names(case: CaseResult) -> list[str]:
    return [name for name in (case.label, case.name, case.part) if name]


def _assignment(identity: Identity, moved_to: str | None, out: Path) -> Assignment:
    assignment = load(moved_to or str(identity.folder(out)))
    identity.require_same(Identity.of(assignment, out), out)
    return assignment


def _graded_cases(
    assignment: Assignment, cases: Cases, result: SubmissionResult
) -> dict[str, Case]:
    graded = {case.label for case in result.cases}
    return {
        label: cases.build(table, part)
        for part in assignment.parts
        for table in part.mazes
        if (label := case_label(part.name, table.name)) in graded
    }


def _contents(store: Store, digest: str) -> dict[str, bytes]:
    if not digest:
        return {}
    old = (contents for kept, contents in recovery.old_files(store) if kept == digest)
    return next(old, None) or graded_files.read(store.folder, digest)


def _attempts(
    assignment: Assignment,
    cases: Mapping[str, Case],
    files: Files,
    result: SubmissionResult,
    confined: bool,
    store: Store,
) -> Iterator[Attempt]:
    """The runs that grading made. Within a part, the later ones build on the first case's."""
    counts = {case.label: case.attempts for case in result.cases}
    firsts: dict[str | None, Record | None] = {}
    for case in sorted(cases.values(), key=lambda case: case.hidden):
        earlier = firsts.get(case.part)
        if case.void or assignment.part_of(case).file not in files.contents:
            continue
        if earlier and not earlier.loaded:
            continue  # It failed on import, and that run stood for every case of the part.
        for number in range(counts[case.label]):
            one = Task(assignment, case, files, number, confined, firsts.get(case.part))
            kept = store.record(one.key)
            firsts.setdefault(case.part, kept)
            yield Attempt(one, kept)


def _repeat(one: Task) -> Record:
    record = task.run(one)
    if record.failure and record.failure.status == "grader_error":
        raise HostError(record.failure.text)
    return record


def _outcome(record: Record) -> object:
    """All that a score can rest on. A run that was stopped has no fixed number of steps."""
    if record.failure:
        return record.failure.status
    return record.quality, record.steps, repr(record.measures)
