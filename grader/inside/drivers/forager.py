"""Drives `compress(rabbit, grass)` and `learn(env, lives, memory, decay)`."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from numbers import Real
from types import ModuleType
from typing import Any

import numpy as np

from grader.inside.crash import BadAnswer, brief
from grader.inside.drivers import answers, gym_env
from grader.inside.stepper import Stepper

Cell = tuple[int, int]
Position = tuple[Cell, Cell]


def form(module: ModuleType) -> str:
    answers.entry(module, "compress")
    answers.entry(module, "learn")
    return "learn"


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    env = MeadowEnv(setup, stepper)
    states = [_compressed(module.compress(*position)) for position in env.positions]
    if setup.get("compress_only"):
        return states
    values = module.learn(env, setup["episodes"], setup["memory"], setup["decay"])
    if isinstance(values, np.ndarray):
        values = values.tolist()
    slots = [_slot(state, values) for state in states]
    worths = [
        values.get(slot, 0.0) if isinstance(values, Mapping) else values[slot]
        for slot in sorted(set(slots))
    ]
    table = [[answers.numbers(one, ())] for one in worths]
    return {"states": states, "slots": slots, "table": table}


class MeadowEnv:
    """Shows (rabbit, grass) in place of a state's number, and ends a life when it starves.

    If the setup has a `last_step`, counted over all lives, every life is truncated from there on.
    """

    def __init__(self, setup: dict[str, Any], stepper: Stepper) -> None:
        self._env, self._setup = gym_env.make_env(setup, stepper), setup
        self._steps_left: float = setup.get("last_step", math.inf)
        self.size: int = setup["size"]
        self.energy: float = setup["energy"]
        self.action_space = self._env.action_space
        cells = [divmod(cell, self.size) for cell in range(self.size**2)]
        self.positions: list[Position] = list(product(cells, repeat=2))
        self._destinations: dict[Cell, list[Cell]] = {
            cell: [cells[number] for number in row]
            for cell, row in zip(cells, setup["destinations"], strict=True)
        }

    def destination(self, rabbit: Cell, action: int) -> Cell:
        return self._destinations[rabbit[0], rabbit[1]][action]

    def reset(self, *, seed: Any = None, options: Any = None) -> tuple[Position, dict[str, Any]]:
        self.energy = self._setup["energy"]
        return self.positions[self._env.reset()[0]], {}

    def step(self, action: int) -> tuple[Position, float, bool, bool, dict[str, Any]]:
        state, change, _, truncated, info = self._env.step(action)
        self.energy += change
        self._steps_left -= 1
        truncated = truncated or self._steps_left <= 0
        starved = self.energy <= self._setup["starved"]
        return self.positions[state % len(self.positions)], change, starved, truncated, info

    def render(self) -> None:
        self._env.render()

    def close(self) -> None:
        self._env.close()


def _compressed(state: Any) -> float:
    if not (isinstance(state, Real) and math.isfinite(state)):
        raise BadAnswer(f"`compress` must return a number, but it returned {brief(state)}.")
    return float(state)


def _slot(state: float, values: Any) -> Any:
    """Where the state's value is kept. As in Python, a negative index counts from the end."""
    if isinstance(values, Mapping):
        return state
    if not isinstance(values, Sequence):
        raise BadAnswer(f"`learn` must return a list or a dict, but it returned {brief(values)}.")
    if not (state.is_integer() and -len(values) <= state < len(values)):
        raise BadAnswer(
            f"`compress` returns {state:g}, but that is not an index of your list of values."
        )
    return int(state) % len(values)
