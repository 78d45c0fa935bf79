"""Drives `learn(env, episodes, alpha, gamma, epsilon)`, which returns a table of action values."""

from types import ModuleType
from typing import Any

from grader.inside.drivers import answers, gym_env
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES


def form(module: ModuleType) -> str:
    answers.entry(module, "learn")
    return "learn"


def call(module: ModuleType, setup: dict[str, Any], stepper: Stepper, *names: str) -> Any:
    """What `learn` returns when given an environment, then these entries of the setup."""
    return module.learn(gym_env.make_env(setup, stepper), *(setup[name] for name in names))


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    table = call(module, setup, stepper, "episodes", "alpha", "gamma", "epsilon")
    return answers.action_values(table, setup)
