"""A Gymnasium environment whose world stays in the parent."""

import random
import sys
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete

from grader.inside.crash import OverBudget
from grader.inside.stepper import Stepper

PACKAGES = ("gymnasium", "cloudpickle", "farama_notifications", "typing_extensions")

Step = tuple[int, float, bool, bool, dict[str, Any]]


def make_env(setup: dict[str, Any], stepper: Stepper) -> "HiddenEnv":
    """Episodes are truncated at `setup["max_steps"]`, and all steps end at `setup["budget"]`.

    Both keys are optional.
    """
    kind = HiddenEnv if setup.get("budget") is None else BudgetedEnv
    return kind(setup, stepper)


class QuickDiscrete(Discrete):
    """A plain `sample()` avoids numpy, which would cost more than the rest of a step."""

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self._choices, self._random = n, random.Random()

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None:
            return int(self._random.random() * self._choices)
        return super().sample(mask, probability)

    def seed(self, seed: int | None = None) -> Any:
        used = super().seed(seed)
        # With the bare number, an agent that seeds `random` alike would draw the same sequence.
        self._random.seed(f"space {used}")
        return used


class HiddenEnv(gymnasium.Env[Any, Any]):
    """States and actions are numbers. As in Gymnasium's own, a step after the end is allowed."""

    def __init__(self, setup: dict[str, Any], stepper: Stepper) -> None:
        world = setup["world"]
        self.observation_space = QuickDiscrete(world["n_states"])
        self.action_space = QuickDiscrete(world["n_actions"])
        self._stepper, self._step = stepper, stepper.step
        self._max_steps: int = setup.get("max_steps") or sys.maxsize
        self._until_truncation = self._max_steps
        stepper.open(
            world,
            lambda *outcome: outcome,
            lambda: ResetNeeded("Call env.reset() before the first env.step()."),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """The seed is ignored: the world's luck is not the agent's to choose."""
        self._until_truncation = self._max_steps
        return self._stepper.reset(), {}

    def step(self, action: int) -> Step:
        next_state, reward, terminated = self._step(action)
        self._until_truncation -= 1
        return next_state, reward, terminated, self._until_truncation <= 0, {}

    def render(self) -> None:
        """There is nothing to show, but a left-over call does no harm."""


class BudgetedEnv(HiddenEnv):
    """`steps_left` counts down over all episodes, and a step past zero ends the run."""

    def __init__(self, setup: dict[str, Any], stepper: Stepper) -> None:
        super().__init__(setup, stepper)
        self._budget: int = setup["budget"]

    @property
    def steps_left(self) -> int:
        return self._budget - self._stepper.steps()

    def step(self, action: int) -> Step:
        if self._stepper.steps() >= self._budget:
            raise OverBudget
        return HiddenEnv.step(self, action)
