"""For a student's own experiments, outside the sandbox."""

import gymnasium

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.errors import UsageError
from reference.gym_env import ENV_ID
from reference.planning import DivergenceError


def environment(case: str, assignment: str = ".") -> gymnasium.Env[int, int]:
    """The world of a public or practice case. Episodes are cut at the horizon that is scored."""
    found = Cases(load(assignment)).named(case)
    if found.source is None:
        raise UsageError(f"The case {case!r} has no maze or named world.")
    try:
        horizon: int | None = found.yardstick.horizon
    except DivergenceError:  # A planner's world may pay for ever.
        horizon = found.source.horizon
    return gymnasium.make(ENV_ID, horizon, world=found.world, render_mode="ansi")
