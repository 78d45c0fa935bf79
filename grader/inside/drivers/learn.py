"""Drives `learn(env, ...)` for the ready-made interfaces whose learners are replayed."""

from types import ModuleType
from typing import Any

from grader.inside.drivers import answers, gym_env, learners
from grader.inside.drivers.space import Space
from grader.inside.stepper import Stepper


def form(module: ModuleType) -> str:
    answers.entry(module, "learn")
    return "learn"


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    """`form` is the name of the function, and `setup["arguments"]` are those after `env`."""
    space, given = Space(setup), dict(setup)
    if "policy" in setup:
        given["policy"] = learners.policy(setup, space)
    if "features" in setup:
        given["features"] = learners.features(setup)
    arguments = (given[name] for name in setup["arguments"])
    returned = getattr(module, form)(gym_env.make_env(setup, stepper), *arguments)
    return learners.answer(returned, setup, space)
