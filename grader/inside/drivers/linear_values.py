"""Drives `learn(env, features, episodes, alpha, gamma)`, which returns the weights of v(s, w)."""

from types import ModuleType
from typing import Any

import numpy as np

from grader.inside.drivers import answers, gym_env
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES


def form(module: ModuleType) -> str:
    answers.entry(module, "learn")
    return "learn"


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    table = np.array(setup["features"])[:, 0]
    weights = module.learn(
        gym_env.make_env(setup, stepper),
        lambda state: table[state].copy(),
        *(setup[name] for name in ("episodes", "alpha", "gamma")),
    )
    return {"weights": answers.numbers(weights, table.shape[1:])}
