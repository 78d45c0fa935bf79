"""Drives `RLAgent(env, gamma, alpha).learn_policy()` or `learn_policy(env)`."""

import operator
import os
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import kuimaze
import kuimaze2
import numpy as np
from kuimaze2.exceptions import NeedsResetError

from grader.inside.crash import BadAnswer, MissingEntry
from grader.inside.drivers import kui_cells
from grader.inside.drivers.kui_watch import Watcher
from grader.inside.pickling import ByReference
from grader.inside.stepper import Stepper

PACKAGES = kui_cells.PACKAGES


def form(module: ModuleType) -> str:
    # A submission for the old package may have a class named RLAgent too, so the function decides.
    if callable(getattr(module, "learn_policy", None)):
        return "kuimaze"
    if hasattr(getattr(module, "RLAgent", None), "learn_policy"):
        return "kuimaze2"
    raise MissingEntry


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    watcher = Watcher(stepper, setup["cells"], os.path.dirname(str(module.__file__)))
    env = (HardMaze if form == "kuimaze" else RLProblem)(setup, stepper, watcher)
    states = list(env._states)
    if form == "kuimaze":
        policy = module.learn_policy(env)
    else:
        policy = module.RLAgent(env, setup["gamma"], setup["alpha"]).learn_policy()
    watched = watcher.report()  # Before the policy is read, which can make its table grow.
    try:
        answer = kui_cells.read_policy(policy, states)
    except BadAnswer as error:
        answer = {
            "actions": [],
            "swapped": [],
            "oddity": str(error).encode(errors="replace").decode(),
        }
    return answer | {"watched": watched, "kind": _kind(policy)}


def _kind(policy: Any) -> str:
    """What it seems to be, should it not be a policy. The parent chooses its advice by this."""
    if isinstance(policy, np.ndarray):
        key, value = None, policy[0, 0] if policy.ndim > 1 and policy.size else None
    elif isinstance(policy, Mapping) and policy:
        key, value = next(iter(policy.items()))
    else:
        return "list" if isinstance(policy, list) else ""
    has_action = isinstance(key, tuple) and key and (len(key) > 2 or isinstance(key[0], tuple))
    if isinstance(value, float | np.floating):
        return "action values" if has_action else "values"
    if isinstance(value, str):
        return "names"
    return "action values" if isinstance(value, list | dict | np.ndarray) else ""


class RLProblem(ByReference, kuimaze2.RLProblem):
    """The course's environment, with the maze kept in the parent."""

    def __init__(self, setup: dict[str, Any], stepper: Stepper, watcher: Watcher) -> None:
        self._states = [kuimaze2.State(row, column) for row, column in setup["cells"]]
        self._numbers = {(row, column): n for n, (row, column) in enumerate(setup["cells"])}
        self._stepper, self._watcher, self._step_reward = stepper, watcher, setup["step_reward"]
        stepper.open(
            setup["world"],
            lambda state, reward, done: (None if done else self._states[state], reward, done),
            lambda: NeedsResetError("The episode is over or has not begun: call reset() first."),
            to_action=lambda action: operator.index(action) % 4,
            latch=True,
        )
        vars(self)["step"] = stepper.step

    def get_states(self) -> list[kuimaze2.State]:
        return list(self._states)

    def reset(self, state: Any = None, random_start: bool = False) -> kuimaze2.State:
        self._watcher.episode_begins()
        start = self._choose_start(state, random_start)
        vars(self)["step"] = self._stepper.step
        if start is None:
            return self._states[self._stepper.reset()]
        if (start.r, start.c) not in self._numbers:  # From a wall, the agent never moves.
            vars(self)["step"] = lambda action: (start, self._step_reward, False)
            return start
        return self._states[self._stepper.reset(self._numbers[start.r, start.c])]


class HardMaze(ByReference, kuimaze.HardMaze):
    """The old package's environment, with the maze kept in the parent."""

    def __init__(self, setup: dict[str, Any], stepper: Stepper, watcher: Watcher) -> None:
        self._states = [kuimaze.State(column, row) for row, column in setup["cells"]]
        self._seen = [(state.x, state.y, 0.0) for state in self._states]
        self._stepper, self._watcher = stepper, watcher
        # The original shows each cell's reward here, which would give the goal away.
        listed = [kuimaze.maze.weighted_state(x, y, 0.0) for x, y in sorted(self._states)]
        self._describe(setup["width"], setup["height"], listed)
        stepper.open(
            setup["world"],
            lambda state, reward, done: (self._seen[state], np.float64(reward), done, None),
            RuntimeError,
            to_action=self._check_action,
        )
        vars(self)["step"] = stepper.step
        self.reset()

    def reset(self) -> tuple[int, int, float]:
        self._watcher.episode_begins()
        return self._seen[self._stepper.reset()]
