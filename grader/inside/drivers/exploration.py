"""Drives `learn(env, budget, gamma)`, which returns its table and the alpha of every step."""

from types import ModuleType
from typing import Any

from grader.inside.drivers import answers, gym_env, learn, parts
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES
form = learn.form


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    returned = module.learn(gym_env.make_env(setup, stepper), setup["budget"], setup["gamma"])
    q, alphas = parts.split(returned, "q", "alphas")
    alphas, world = parts.listed(alphas, "alphas"), setup["world"]
    return {
        "q": answers.numbers(q, (world["n_states"], world["n_actions"])),
        "alphas": answers.numbers(alphas, (len(alphas),)),
    }
