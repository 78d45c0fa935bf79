"""Drives `learn(env, steps, gamma)`, which returns a counted model and its action values."""

from types import ModuleType
from typing import Any

import numpy as np

from grader.inside.drivers import answers, gym_env, learn
from grader.inside.stepper import Stepper

form = learn.form


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    returned = module.learn(gym_env.make_env(setup, stepper), setup["steps"], setup["gamma"])
    probabilities, rewards, q = answers.split(returned, "probabilities", "rewards", "q")
    states, actions = setup["world"]["n_states"], setup["world"]["n_actions"]
    return {
        "probabilities": _sparse(probabilities, (states, actions, states)),
        "rewards": _sparse(rewards, (states, actions, states)),
        "q": answers.numbers(q, (states, actions)),
    }


def _sparse(table: Any, shape: tuple[int, ...]) -> list[tuple[int, float]]:
    """(flat index, value) of what is neither zero nor NaN, which 0 / 0 leaves almost everywhere."""
    flat = np.array(answers.numbers(table, shape)).ravel()
    kept = np.flatnonzero((flat != 0) & ~np.isnan(flat))
    return list(zip(kept.tolist(), flat[kept].tolist(), strict=True))
