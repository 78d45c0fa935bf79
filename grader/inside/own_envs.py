"""Environments that a submission makes for itself, with `gymnasium.make` or `gym.make`.

Making one does no harm. Training in one, in place of the environment that was given, is named.
"""

import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any

from grader.inside import crash
from grader.inside.display import Inert

stepped: list[crash.Place] = []
"""The calls that made the one which was stepped last, outermost first."""


def make_harmless(gymnasium: ModuleType) -> None:
    real = gymnasium.make

    def make(id: Any, *arguments: Any, **options: Any) -> Any:
        from gym.envs.registration import current_id

        draws = options.get("render_mode") != "ansi"
        if draws:
            options.pop("render_mode", None)
        try:
            env = real(current_id(id), *arguments, **options)
        except (gymnasium.error.Error, ImportError) as error:
            env = _Unavailable(error)
        if draws:
            env.render = Inert()
        env.step = _Noted(env.step)
        return env

    vars(gymnasium)["make"] = make


class _Unavailable(Inert):
    """One that is not installed here. Only stepping it fails."""

    def __init__(self, error: Exception) -> None:
        self._error = error

    def step(self, action: object) -> None:
        raise self._error


class _Noted:
    """An environment's `step`, which notes that it was called."""

    def __init__(self, step: Callable[[Any], Any]) -> None:
        self._step, self._made_at = step, crash.stack()

    def __call__(self, action: Any) -> Any:
        stepped[:] = self._made_at
        return self._step(action)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial, (self._step,)
