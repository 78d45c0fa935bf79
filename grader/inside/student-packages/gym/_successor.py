"""Falls back on Gymnasium for a module or a name, and loads it only then."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def members(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for one of this package's modules."""

    def member(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        try:
            return getattr(importlib.import_module(_renamed(module)), name)
        except AttributeError:
            raise AttributeError(f"module {module!r} has no attribute {name!r}") from None

    return member


def _renamed(module: str) -> str:
    return module.replace("gym", "gymnasium", 1)


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.startswith("gym.") and importlib.util.find_spec(_renamed(name)):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary module will do."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = members(module.__name__)


sys.meta_path.append(_Finder())
