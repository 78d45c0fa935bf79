"""Drives `learn(env, episodes, alpha, gamma, epsilon)`, which returns a table of action values."""

from types import ModuleType
from typing import Any

from grader.inside.drivers import answers, gym_env
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES


def form(module: ModuleType) -> str:
    answers.entry(module, "learn")
    return "learn"


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    arguments = (setup[name] for name in ("episodes", "alpha", "gamma", "epsilon"))
    table = module.learn(gym_env.make_env(setup, stepper), *arguments)
    return answers.numbers(table, (setup["world"]["n_states"], setup["world"]["n_actions"]))
