"""`gym.make`: Gymnasium's environments, by their older ids too, in the caller's API."""

import linecache
import pkgutil
import re
import sys
from typing import Any

from gym import _successor
from gym.core import Env, Wrapper

__getattr__ = _successor.members(__name__)

_FIVE_VALUES = re.compile(r"(\w+\s*,\s*){4}\w+\W*=.*\.step\(")
_registered: dict[str, tuple[Any, dict[str, Any]]] = {}


def register(id: str, entry_point: Any = None, kwargs: Any = None, **ignored: object) -> None:
    _registered[id] = entry_point, kwargs or {}


def current_id(id: Any) -> Any:
    """An id such as "Taxi-v3", with the version that Gymnasium has now."""
    import gymnasium

    if not isinstance(id, str) or id in gymnasium.registry:
        return id
    name = id.rpartition("-v")[0]
    return max((key for key in gymnasium.registry if key.rpartition("-v")[0] == name), default=id)


def make(id: str, new_step_api: bool = False, **options: Any) -> Any:
    """Gym's last release had Gymnasium's API, so the calling file shows which one is meant."""
    import gymnasium

    if id in _registered:
        entry, given = _registered[id]
        env = (entry if callable(entry) else pkgutil.resolve_name(entry))(**given | options)
        if issubclass(type(env), Env):
            return env
    else:
        env = gymnasium.make(current_id(id), **options)
    source = "".join(linecache.getlines(sys._getframe(1).f_code.co_filename))
    return (_NewApi if new_step_api or _FIVE_VALUES.search(source) else _OldApi)(env)


class _NewApi(Wrapper):
    """As in Gym, the attributes of the innermost environment, such as `P`, show through."""

    def __init__(self, env: Any) -> None:
        self._made, self.env = env, self

    def reset(self, **options: Any) -> Any:
        return self._made.reset(**options)

    def step(self, action: object) -> Any:
        return self._made.step(action)

    def render(self, *arguments: object, **keywords: object) -> None:
        """Draw nothing."""

    def seed(self, seed: int | None = None) -> list[int | None]:
        self._made.reset(seed=seed)
        return [seed]

    def __getattr__(self, name: str) -> Any:
        if name == "_made":  # Not yet set while it is being copied.
            raise AttributeError(name)
        if name in ("nS", "nA"):
            return int((self.observation_space if name == "nS" else self.action_space).n)
        return getattr(self._made if hasattr(self._made, name) else self._made.unwrapped, name)


class _OldApi(_NewApi):
    def reset(self, **options: Any) -> Any:
        return self._made.reset(**options)[0]

    def step(self, action: object) -> Any:
        state, reward, terminated, truncated, info = self._made.step(action)
        return state, reward, terminated or truncated, info
