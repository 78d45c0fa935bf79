"""Drives Dyna-Q's `learn`, which returns its table and the pairs that it planned with."""

import operator
from types import ModuleType
from typing import Any

from grader.inside.crash import BadAnswer, brief
from grader.inside.drivers import answers, gym_env, learn
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES
form = learn.form


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    given = ("budget", "planning_steps", "alpha", "gamma", "epsilon")
    q, planned = answers.split(learn.call(module, setup, stepper, *given), "q", "planned")
    shape = setup["world"]["n_states"], setup["world"]["n_actions"]
    return {
        "q": answers.action_values(q, setup),
        "planned": [_pair(entry, *shape) for entry in answers.listed(planned, "planned")],
    }


def _pair(entry: Any, n_states: int, n_actions: int) -> int:
    """The flat index of a (state, action) pair."""
    try:
        state, action = map(operator.index, entry)
    except (TypeError, ValueError):
        state = action = -1
    if not (0 <= state < n_states and 0 <= action < n_actions):
        raise BadAnswer(f"Expected (state, action) pairs in `planned`, but it has {brief(entry)}.")
    return state * n_actions + action
