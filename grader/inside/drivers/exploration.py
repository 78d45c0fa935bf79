"""Drives `learn(env, budget, gamma)`, which returns its table and the alpha of every step."""

from types import ModuleType
from typing import Any

from grader.inside.drivers import answers, gym_env, learn
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES
form = learn.form


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    returned = learn.call(module, setup, stepper, "budget", "gamma")
    q, alphas = answers.split(returned, "q", "alphas")
    alphas = answers.listed(alphas, "alphas")
    return {
        "q": answers.action_values(q, setup),
        "alphas": answers.numbers(alphas, (len(alphas),)),
    }
