"""The text of `grader explain`. It is for staff: it shows hidden mazes and their seeds."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import groupby

from grader.batch.appeal import Appeal, Attempt
from grader.cases.case import Case, NamedWorld
from grader.core.changes import Change
from grader.core.records import Record
from grader.core.results import Adjustment, CaseResult, SubmissionResult
from grader.core.versions import versions
from grader.reports.words import ADJUSTMENTS
from reference.maze import Maze

_NOT_KEPT = "this run is not kept, or the case has changed since"


def lines(appeal: Appeal) -> Iterator[str]:
    result = appeal.result
    yield f"Student {result.id}: {_points(result.score, result.max_score)}"
    if (time := result.student.submitted_at) is not None:
        yield f"Handed in {time:%Y-%m-%d %H:%M %Z}".rstrip()
    for one in result.follow_through:
        yield f"Follow-through marks: {one.points:+g} {one.part or ''}".rstrip()
    for change in result.adjustments:
        yield _adjustment(change, result)
        yield from _quoted(change.comment)
    yield from _history(appeal.changes)
    yield f"Graded with {_listed(appeal.results.versions)}; {appeal.results.sandbox}"
    if versions() != appeal.results.versions:
        yield f"This machine has {_listed(versions())}"
    if result.digest:
        yield f"\nFiles (SHA-256 of all: {result.digest})"
    else:
        yield "\nNo file could be graded."
    for name, content in sorted(appeal.files.contents.items()):
        yield from _quoted(f"{hashlib.sha256(content).hexdigest()}  {len(content):>7,} B  {name}")
    yield from _quoted("\n".join(result.notes))
    for part, cases in groupby(appeal.shown, lambda case: case.part):
        if part:
            yield _part(part, result)
        for case in cases:
            yield from _result(case)
            yield from _runs(appeal, case)
    if result.fix:
        yield "\nThe fix that was found"
        yield from _quoted(result.fix)


def _adjustment(change: Adjustment, result: SubmissionResult) -> str:
    title = ADJUSTMENTS[change.kind]
    if change.kind == "override":
        return f"{title}. The cases earned {_points(result.earned, _most(result.cases))}"
    return f"{title}: {change.points:+g}" if change.points else title


def _most(cases: Sequence[CaseResult]) -> float:
    return sum(case.max_points for case in cases)


def _history(changes: Sequence[Change]) -> Iterator[str]:
    for one in changes:
        old, new = ("none" if s is None else f"{s:g}" for s in (one.old_score, one.new_score))
        yield f"Regraded {one.when:%Y-%m-%d %H:%M %Z}, from {old} to {new}: {one.cause}"


def _points(points: float | None, most: float) -> str:
    return "no score" if points is None else f"{points:g} of {most:g}"


def _part(name: str, result: SubmissionResult) -> str:
    cases = [case for case in result.cases if case.part == name]
    points = [case.points for case in cases]
    total = None if None in points else sum(filter(None, points))
    return f"\nPart {name}: {_points(total, _most(cases))}"


def _result(case: CaseResult) -> Iterator[str]:
    """What the grade itself records, whatever has become of the runs."""
    kind = "hidden" if case.hidden else "public"
    points = "no" if case.points is None else _points(case.points, case.max_points)
    yield f"\nCase {case.label} ({kind}): {case.status}, {points} points"
    figures = [f"{check.name} check {check.credit:.0%}" for check in case.checks]
    figures += [] if case.quality is None else [f"quality {case.quality:.6g}"]
    if case.attempts and (case.steps or case.quality is not None):
        yield f"  {', '.join([*figures, f'{case.steps:,} steps'])}"
    yield from _quoted(case.reason)
    for one in case.findings:
        yield from _quoted(f"{one.message} {one.about_lines or one.detail} [{one.code}]")


def _runs(appeal: Appeal, result: CaseResult) -> Iterator[str]:
    if (case := appeal.cases.get(result.label)) is None:
        yield "  The assignment no longer has this case."
        return
    yield from _world(case)
    upgraded = appeal.results.versions.get("run format") != versions()["run format"]
    gone = "an earlier version of the grader made this run" if upgraded else _NOT_KEPT
    for attempt in appeal.attempts:
        if attempt.task.case is case:
            yield from _attempt(attempt, result, gone)


def _world(case: Case) -> Iterator[str]:
    yield f"  seed {case.seed.hex()}"
    yield f"  parameters {case.parameters.model_dump_json(exclude_none=True)}"
    if isinstance(maze := case.source, Maze):
        yield f"  {maze.slip}, {maze.rewards}, discount {maze.gamma:g}"
        yield from (f"    {row}" for row in maze.rows)
    elif isinstance(world := case.source, NamedWorld):
        yield f"  world {world.name}, options {world.options}"


def _attempt(attempt: Attempt, result: CaseResult, gone: str) -> Iterator[str]:
    number = attempt.task.attempt + 1
    title = f"  Attempt {number}{' (counts)' * (number == result.attempt)}"
    if attempt.kept:
        yield f"{title}: {_summary(attempt.kept)}"
    else:
        yield f"{title}: {gone}, so only the result above is known"
    if attempt.repeated:
        verdict = "" if not attempt.kept else "the same; " if attempt.agrees else "DIFFERENT; "
        yield f"    rerun: {verdict}{_summary(attempt.repeated)}"
    if record := attempt.kept or attempt.repeated:
        yield from _quoted(record.failure.text if record.failure else "")
        yield from _quoted(record.output)


def _summary(record: Record) -> str:
    parts: list[str] = [record.failure.status] if record.failure else []
    if record.quality is not None:
        parts.append(f"quality {record.quality:.6g}")
    parts += [f"{name} {value:.6g}" for name, value in record.measures.items()]
    parts += [f"{record.steps:,} steps", f"{record.cpu_seconds:g} s of CPU"]
    return ", ".join(parts + ["may vary"] * record.may_vary)


def _quoted(text: str) -> Iterator[str]:
    """Behind a bar, a student's text cannot pass for ours."""
    return (f"    | {line}" for line in text.splitlines())


def _listed(named: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in named.items())
