"""Drives `evaluate(env, policy, episodes, alpha, gamma)`, which returns state values."""

import random
from types import ModuleType
from typing import Any

from grader.inside.drivers import answers, gym_env
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES


def form(module: ModuleType) -> str:
    answers.entry(module, "evaluate")
    return "evaluate"


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    usual: list[int] = setup["policy"]
    epsilon, world, draw = setup["epsilon"], setup["world"], random.Random().random

    def policy(state: int) -> int:
        return int(draw() * world["n_actions"]) if draw() < epsilon else usual[state]

    env = gym_env.make_env(setup, stepper)
    values = module.evaluate(env, policy, setup["episodes"], setup["alpha"], setup["gamma"])
    return [[value] for value in answers.numbers(values, (world["n_states"],))]
