"""Drives `learn(env, features, episodes, alpha, gamma, epsilon)`, which returns q's weights."""

from types import ModuleType
from typing import Any

import numpy as np

from grader.inside.drivers import answers, gym_env, linear_values
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES
form = linear_values.form


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    table = np.array(setup["features"])
    weights = module.learn(
        gym_env.make_env(setup, stepper),
        lambda state, action: table[state, action].copy(),
        *(setup[name] for name in ("episodes", "alpha", "gamma", "epsilon")),
    )
    return {"weights": answers.numbers(weights, table.shape[2:])}
