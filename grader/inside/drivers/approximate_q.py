"""Drives `learn(env, features, episodes, alpha, gamma, epsilon)`, which returns q's weights."""

from types import ModuleType
from typing import Any

import numpy as np

from grader.inside.drivers import answers, gym_env, learn
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES
form = learn.form


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    table = np.array(setup["features"])
    given = setup | {"features": lambda state, action: table[state, action].copy()}
    names = ("features", "episodes", "alpha", "gamma", "epsilon")
    weights = learn.call(module, given, stepper, *names)
    return {"weights": answers.numbers(weights, table.shape[2:])}
