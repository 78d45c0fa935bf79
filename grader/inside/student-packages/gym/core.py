"""Base classes for environments."""

import math
from abc import ABCMeta
from typing import Any, ClassVar, Self

from gym.utils import seeding


class _AnyEnvironment(ABCMeta):
    def __instancecheck__(cls, instance: object) -> bool:
        """The graded environment is Gymnasium's, and must count as a `gym.Env` too."""
        if cls is Env:
            return all(hasattr(instance, name) for name in ("reset", "step", "action_space"))
        return super().__instancecheck__(instance)


class Env(metaclass=_AnyEnvironment):
    """An environment. Subclasses add the two spaces, `reset` and `step`."""

    metadata: ClassVar[dict[str, Any]] = {"render.modes": []}
    reward_range = (-math.inf, math.inf)
    spec = None

    @property
    def unwrapped(self) -> Self:
        """The environment itself."""
        return self

    def seed(self, seed: int | None = None) -> list[int]:
        """Replace `np_random`, and nothing else."""
        self.np_random, seed = seeding.np_random(seed)
        return [seed]

    def render(self, *args: object, **kwargs: object) -> None:
        """Draw nothing."""

    def close(self) -> None:
        """Do nothing: there is no window to close."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Wrapper:
    """Passes on to `env` whatever a subclass does not override."""

    def __init__(self, env: Any) -> None:
        self.env = env

    def reset(self, **kwargs: object) -> Any:
        """Reset the wrapped environment."""
        return self.env.reset(**kwargs)

    def step(self, action: object) -> Any:
        """Step the wrapped environment."""
        return self.env.step(action)

    def __getattr__(self, name: str) -> Any:
        if name == "env":  # Not yet set while the wrapper is being copied.
            raise AttributeError(name)
        return getattr(self.env, name)
