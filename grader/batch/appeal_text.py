"""The text of `grader explain`. It is for staff: it shows hidden mazes and their seeds."""

import hashlib
from collections.abc import Iterator

from grader.batch.appeal import Appeal, Attempt
from grader.cases.case import Case
from grader.core.records import Record
from grader.core.results import CaseResult
from grader.core.versions import versions
from reference.maze import Maze


def lines(appeal: Appeal) -> Iterator[str]:
    result = appeal.result
    score = "no score" if result.score is None else f"{result.score:g} of {result.max_score:g}"
    yield f"Student {result.id}: {score}"
    for change in result.adjustments:
        yield from _quoted(f"{change.kind} {change.points:+g}  {change.comment}")
    yield f"Graded with {_listed(appeal.results.versions)}; {appeal.results.sandbox}"
    if versions() != appeal.results.versions:
        yield f"This machine has {_listed(versions())}"
    yield f"\nFiles (together {result.digest or 'refused'})"
    for name, content in sorted(appeal.files.contents.items()):
        yield from _quoted(f"{hashlib.sha256(content).hexdigest()}  {len(content):>7,} B  {name}")
    yield from _quoted("\n".join(result.notes))
    results = {case.name: case for case in result.cases}
    for case in appeal.cases:
        yield from _case(case, results[case.name])
        for attempt in appeal.attempts:
            if attempt.task.case is case:
                yield from _attempt(attempt, results[case.name])


def _case(case: Case, result: CaseResult) -> Iterator[str]:
    points = "no" if result.points is None else f"{result.points:g} of {result.max_points:g}"
    kind = "hidden" if case.hidden else "public"
    yield f"\nCase {case.name} ({kind}): {result.status}, {points} points"
    yield from _quoted(result.reason)
    yield f"  seed {case.seed.hex()}"
    yield f"  parameters {case.parameters.model_dump_json()}"
    if isinstance(maze := case.source, Maze):
        yield f"  {maze.slip}, {maze.rewards}, discount {maze.gamma:g}"
        yield from (f"    {row}" for row in maze.rows)
    elif case.source:
        yield f"  {case.source}"


def _attempt(attempt: Attempt, result: CaseResult) -> Iterator[str]:
    number = attempt.task.attempt + 1
    title = f"  Attempt {number}{' (counts)' * (number == result.attempt)}"
    if attempt.kept:
        yield f"{title}: {_summary(attempt.kept)}"
    else:
        yield f"{title}: no run is kept for the case as it is now"
    if attempt.repeated:
        verdict = "" if not attempt.kept else "the same; " if attempt.agrees else "DIFFERENT; "
        yield f"    rerun: {verdict}{_summary(attempt.repeated)}"
    if record := attempt.kept or attempt.repeated:
        for finding in record.findings:
            yield from _quoted(f"{finding.code}: {finding.message} {finding.detail}")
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
