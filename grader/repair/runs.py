"""Runs one program at one hurdle, with a limit on the lines that it may execute."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from pydantic import ValidationError

from grader.core.records import Failure
from grader.repair.program import roles
from grader.repair.program.roles import Trace
from grader.sandbox.hurdles import CLEARED, Aspect, Hurdle, Score
from grader.sandbox.trial import Run, Stage, Trial

_EFFORT_A_RUN, _EFFORT_A_STEP, _EFFORT_A_TIMEOUT = 20_000, 15, 5_000_000
"""In executed lines: for starting a run, for replaying a step, and for a hang in a library."""
_EFFORT_A_STATE = 300
"""For handing a model to a planner, which may then work on it in few lines of numpy."""
_SAMPLES = 8


class Result(NamedTuple):
    score: Score
    effort: int
    lines: int
    """The most that a run executed, unless it was stopped."""
    steps: int
    crash: Sequence[tuple[str, int]] = ()
    """The traceback, outermost first."""
    error: str = ""
    failure: Failure | None = None
    overrun: int = -1
    """The most steps that an episode took after it was cut off; below 0 if none was cut off."""


class _Enough(BaseException):
    """The first run is all that was wanted."""


@dataclass(frozen=True)
class _Watched(Trial):
    """Keeps every run that a hurdle makes."""

    runs: list[tuple[Stage, Run[Any]]] = field(default_factory=list)
    stops: bool = False
    """Whether to end with the first run, unless the hurdle may go on to a longer one."""

    def run(self, stages: Any, answer: Any, label: str = "") -> Run[Any]:
        plans = isinstance(stages, Stage) and stages.model is None
        traced = replace(self, tracing={**(self.tracing or {}), "plans": plans})
        run = Trial.run(traced, stages, answer, label)
        stage = stages if isinstance(stages, Stage) else stages.get(run.form, Stage({}))
        self.runs.append((stage, run))
        if self.stops and not _is_arithmetic_error(run):
            raise _Enough
        if run.record.failure and not _is_arithmetic_error(run) and len(self.runs) == 1:
            raise _Enough
        return run


def _is_arithmetic_error(run: Run[Any]) -> bool:
    """Right code may divide by `episodes // 100`, and so need a longer run."""
    return bool(run.record.failure and run.record.failure.text.startswith("ZeroDivisionError"))


def _watched(trial: Trial, stops: bool, request: Mapping[str, Any]) -> _Watched:
    given = {one.name: getattr(trial, one.name) for one in fields(Trial) if one.init}
    given.update(tracing=request, explains=False, stops=stops)
    return _Watched(**given)


def attempt(hurdle: Hurdle, trial: Trial, files: Sequence[str], lines: int) -> Result:
    watched = _watched(trial, False, {"files": files, "lines": lines})
    score = Score(Aspect.ANSWER)
    with contextlib.suppress(_Enough):
        score = hurdle.attempt(watched)
    runs = [run for _, run in watched.runs]
    traces = list(map(_trace, runs))
    effort = sum(_EFFORT_A_RUN + _EFFORT_A_STEP * run.record.steps for run in runs)
    effort += sum(_EFFORT_A_STATE * len(stage.setup.get("P", ())) for stage, _ in watched.runs)
    effort += sum(min(one.executed, lines) for one in traces)
    needed = max((min(one.executed, lines) for one in traces if not one.ran_out), default=0)
    steps, overrun = runs[0].record.steps if runs else 0, _overrun(watched)
    result = Result(score, effort, needed, steps, overrun=overrun)
    if score == CLEARED or score.aspect > Aspect.ANSWER or not runs:
        return result
    return _failed(result, runs[-1], traces[-1], trial)


def _overrun(watched: _Watched) -> int:
    overruns = (
        int(run.experience.episode_lengths.max(initial=0)) - cut_off
        for stage, run in watched.runs
        if run.experience is not None and (cut_off := stage.setup.get("max_steps"))
    )
    return max(overruns, default=-1)


def _failed(result: Result, run: Run[Any], trace: Trace, trial: Trial) -> Result:
    failure = run.record.failure
    if failure is None:
        return result
    frames = (one.location for one in failure.frames)
    result = result._replace(
        crash=list(map(trial.files.position, frames)), error=failure.text, failure=failure
    )
    if failure.status in ("timeout", "memory"):
        return result._replace(score=Score(Aspect.ENDLESS), effort=_EFFORT_A_TIMEOUT)
    if trace.diverged:
        return result._replace(score=Score(Aspect.UPDATE), crash=())
    if trace.ran_out:
        return result._replace(score=Score(Aspect.ENDLESS))
    if failure.status == "invalid" or (run.record.steps > 1 and not failure.frames):
        return result
    reached = len(trace.lines) + min(run.record.steps, 3) + run.record.loaded
    return result._replace(score=Score(Aspect.CRASH, reached / 50))


def traced(
    hurdle: Hurdle, trial: Trial, steps: int, request: Mapping[str, Any]
) -> tuple[Trace, dict[str, float]]:
    """The values of the variables, and the parameters that the run was given."""
    stride = max(1, min(steps, 300) // _SAMPLES)
    watched = _watched(trial, True, {**request, "stride": stride})
    with contextlib.suppress(_Enough):
        hurdle.attempt(watched)
    stage, run = watched.runs[-1]
    return _trace(run), _parameters(stage)


def _trace(run: Run[Any]) -> Trace:
    try:
        return Trace.model_validate_json(run.trace)
    except ValidationError:
        return Trace()


def _parameters(stage: Stage) -> dict[str, float]:
    """By the names that the task uses. A rate that the student's code works out is NaN."""
    given: Mapping[str, Any] = stage.setup.get("parameters") or stage.setup
    numbers = {name: value for name, value in given.items() if type(value) in (int, float)}
    for size in (roles.N_STATES, roles.N_ACTIONS):
        if value := stage.setup.get("space", {}).get(size) or getattr(stage.model, size, 0):
            numbers[size] = value
    return (dict.fromkeys(roles.USUAL_NAMES, float("nan")) if stage.model else {}) | numbers
