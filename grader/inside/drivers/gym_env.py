"""A Gymnasium environment whose world stays in the parent."""

import functools
import itertools
import operator
import random
import sys
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, Tuple

from grader.inside.crash import OverBudget
from grader.inside.drivers.space import Space
from grader.inside.pickling import ByReference
from grader.inside.stepper import Stepper

Step = tuple[int, float, bool, bool, dict[str, Any]]

_MASKS_IN_A_BLOCK = 128


def make_env(setup: dict[str, Any], stepper: Stepper) -> "HiddenEnv":
    """Episodes are truncated at `setup["max_steps"]`, and all steps end at `setup["budget"]`.

    Both keys are optional.
    """
    kind = HiddenEnv if setup.get("budget") is None else BudgetedEnv
    return kind(setup, stepper)


class _Size(np.int64):
    """numpy needs longer for `epsilon / n` than we do for a whole step. This gives the same."""

    # Looking for these in vain would slow each call of numpy that is given one.
    __array_ufunc__ = np.ndarray.__array_ufunc__
    __array_function__ = np.ndarray.__array_function__

    @functools.cached_property
    def _as_float(self) -> np.float64:
        return np.float64(self)

    def __rtruediv__(self, other: Any) -> Any:
        return other / self._as_float if type(other) is float else super().__rtruediv__(other)

    def __repr__(self) -> str:
        return repr(np.int64(self))


_Size.__name__ = _Size.__qualname__ = "int64"


class QuickDiscrete(ByReference, Discrete):
    """A plain `sample()` avoids numpy, which would cost more than the rest of a step."""

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.n = _Size(n)
        self._choices, self._random = n, random.Random()

    @functools.cached_property
    def _members(self) -> list[np.int64]:
        return list(np.arange(self._choices, dtype=np.int64))

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None:
            return self._members[int(self._random.random() * self._choices)]
        return super().sample(mask, probability)

    def seed(self, seed: int | None = None) -> Any:
        used = super().seed(seed)
        # With the bare number, an agent that seeds `random` alike would draw the same sequence.
        self._random.seed(f"space {used}")
        return used


class HiddenEnv(ByReference, gymnasium.Env[Any, Any]):
    """States and actions are numbers, unless the world names them.

    As in Gymnasium's own, a step after the end is allowed.
    """

    def __init__(self, setup: dict[str, Any], stepper: Stepper) -> None:
        world, space = setup["world"], Space(setup)
        self._space = space
        self.observation_space = _observation_space(space.states)
        self.action_space = QuickDiscrete(space.n_actions)
        self.nS, self.nA = space.n_states, space.n_actions
        self._stepper, self._step = stepper, stepper.step
        self._max_steps: int = setup.get("max_steps") or sys.maxsize
        self._until_truncation = self._max_steps
        self._max_episode_steps = setup.get("max_steps")
        self.spec = EnvSpec(
            "Maze-v0",
            self._twin,
            nondeterministic=True,
            max_episode_steps=self._max_episode_steps,
        )
        stepper.open(
            world,
            self._present,
            lambda: ResetNeeded("Call env.reset() before the first env.step()."),
            to_action=functools.partial(_action_number, space)
            if space.has_names
            else operator.index,
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """The seed is only for `np_random`: the agent cannot choose the world's luck."""
        if seed is not None:
            super().reset(seed=seed)
        self._until_truncation = self._max_steps
        state, _, _, new_mask = self._present(self._stepper.reset(), 0.0, False)
        return state, {"action_mask": new_mask()}

    def step(self, action: int) -> Step:
        next_state, reward, terminated, new_mask = self._step(action)
        self._until_truncation = left = self._until_truncation - 1
        return next_state, reward, terminated, left <= 0, {"action_mask": new_mask()}

    def render(self, *arguments: object, **keywords: object) -> Any:
        """There is nothing to show, but a left-over call does no harm."""
        return ""

    def _twin(self, **options: object) -> "HiddenEnv":
        """What `spec.make()` gives: another view of the one world."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def _present(self, state: int, reward: float, terminated: bool) -> tuple[Any, ...]:
        place, space = self._space.used[state], self._space
        offered = tuple(space.offered[place]) if space.offered else None
        return space.states[place], reward, terminated, _new_masks(space.n_actions, offered)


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
            self._stepper.end_run(OverBudget())
        return HiddenEnv.step(self, action)


class OldEnv(ByReference):
    """The same world with gym's older API, in which a cut-off looks like the episode's end."""

    def __init__(self, env: HiddenEnv) -> None:
        self._env = env
        self.env = self.unwrapped = self

    def reset(self, **ignored: object) -> Any:
        return self._env.reset()[0]

    def step(self, action: Any) -> tuple[Any, float, bool, dict[str, Any]]:
        next_state, reward, terminated, truncated, info = self._env.step(action)
        if truncated:
            info = info | {"TimeLimit.truncated": not terminated}
        return next_state, reward, terminated or truncated, info

    def seed(self, seed: int | None = None) -> list[int | None]:
        return [seed]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_env":
            raise AttributeError(name)
        return getattr(self._env, name)


@functools.cache
def _new_masks(n_actions: int, offered: tuple[int, ...] | None) -> Callable[[], Any]:
    """Each call gives a mask of its own. A row of a block costs far less than a copy."""
    block = np.zeros((_MASKS_IN_A_BLOCK, n_actions), np.int8)
    block[:, slice(None) if offered is None else list(offered)] = 1
    return itertools.chain.from_iterable(map(np.ndarray.copy, itertools.repeat(block))).__next__


def _observation_space(states: list[Any]) -> gymnasium.Space[Any]:
    """States that are tuples of whole numbers get a `Discrete` for each coordinate."""
    if all(isinstance(s, tuple) and all(isinstance(n, int) for n in s) for s in states):
        axes = [(min(0, *axis), max(axis)) for axis in zip(*states, strict=False)]
        return Tuple([Discrete(high - low + 1, start=low) for low, high in axes])
    return QuickDiscrete(len(states))


def _action_number(space: Space, action: Any) -> int:
    named = isinstance(action, str | tuple) and action in space.action_numbers
    return space.action_numbers[action] if named else operator.index(action)
