"""Finds out whether an agent trains until a time that is past the limit.

An agent that counts episodes may read the clock too. So it is run twice on a small public maze,
with two fast clocks: only one that goes by the clock stops at the same reading on both.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grader.core.records import Finding, Record
from grader.core.seeds import PUBLIC
from grader.findings.naming import Mistake
from grader.sandbox.trial import Run, Stage, Trial
from reference.maze import Maze, Slip

MAZE = Maze(("...G", ".#.D", "S..."), Slip(0.8, 0.1, 0.1))

_LATE_BY = 0.25
"""Seconds past the limit from which an agent's own deadline is reported."""
_CLOCK_STEPS = (300, 1500)
"""How many steps make up the limit, on each of the two fast clocks."""
_LONGEST = 50
"""The latest deadline that is looked for, as a multiple of the limit."""
_PROBE_SECONDS = 3.0

_PAST_LIMIT = Mistake(
    "deadline-past-limit",
    "Your code trains until a deadline that is later than the time limit.",
    "Change the deadline in your training loop, so that it ends about a second before the limit.",
    "Your code stops after about {deadline:.1f} s on its clock, but the limit is {limit:g} s.",
)


def with_late_deadline(
    record: Record, run: Run[Any], trial: Trial, stages: Mapping[str, Stage]
) -> Record:
    """The record, with a finding if there is such a deadline. `stages` are those of `MAZE`."""
    finding = _late_deadline(run, trial, stages) if _may_be_late(run, trial) else None
    if finding is None:
        return record
    failure = record.failure
    if failure and failure.status == "timeout":
        failure = failure.but(hint=finding.message)
    return record.but(failure=failure, findings=(*record.findings, finding))


def _may_be_late(run: Run[Any], trial: Trial) -> bool:
    if failure := run.record.failure:
        return failure.status == "timeout" and run.record.steps > 0
    late = trial.limits.seconds + _LATE_BY
    before, last = run.clock.readings
    return (before > trial.limits.seconds / 2 and last > late) or run.record.cpu_seconds > late


def _late_deadline(run: Run[Any], trial: Trial, stages: Mapping[str, Stage]) -> Finding | None:
    """A deadline lies between the last two readings of the clock, in every run."""
    limit = trial.limits.seconds
    spans = [run.clock.readings] if run.answer and trial.step_clock and not run.clock.real else []
    for steps in _CLOCK_STEPS:
        fast = _on_a_fast_clock(trial, stages, steps)
        if fast.record.failure or fast.clock.real:
            return None
        spans.append(fast.clock.readings)
    earliest, latest = max(before for before, _ in spans), min(last for _, last in spans)
    if not limit + _LATE_BY < earliest <= latest:
        return None
    return _PAST_LIMIT.found(deadline=round((earliest + latest) / 2, 1), limit=limit)


def _on_a_fast_clock(trial: Trial, stages: Mapping[str, Stage], steps: int) -> Run[Any]:
    fast = replace(
        trial,
        limits=trial.limits.lasting(_PROBE_SECONDS),
        seed=PUBLIC,
        attempt=0,
        step_clock=True,
        seconds_per_step=trial.limits.seconds / steps,
        explains=False,
    )
    most = 2 * _LONGEST * steps  # A reset counts as a step there, but takes no time.
    bounded = {form: replace(one, stop_after=most) for form, one in stages.items()}
    return fast.run(bounded, dict[str, Any])
