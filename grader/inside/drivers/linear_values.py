"""Drives `learn(env, features, episodes, alpha, gamma)`, which returns the weights of v(s, w)."""

from types import ModuleType
from typing import Any

import numpy as np

from grader.inside.drivers import answers, gym_env, learn
from grader.inside.stepper import Stepper

PACKAGES = gym_env.PACKAGES
form = learn.form


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    table = np.array(setup["features"])[:, 0]
    given = setup | {"features": lambda state: table[state].copy()}
    weights = learn.call(module, given, stepper, "features", "episodes", "alpha", "gamma")
    return {"weights": answers.numbers(weights, table.shape[1:])}
