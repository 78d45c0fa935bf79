"""For a student's own experiments, outside the sandbox."""

import gymnasium

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.errors import UsageError
from reference.gym_env import ENV_ID


def environment(case: str, assignment: str = ".") -> gymnasium.Env[int, int]:
    """The world of a public or practice case. Episodes are cut at the horizon that is scored."""
    found = Cases(load(assignment)).named(case)
    if found.source is None:
        raise UsageError(f"The case {case!r} has no maze or named world.")
    return gymnasium.make(ENV_ID, found.yardstick.horizon, world=found.world, render_mode="ansi")
