"""Lets a submission pickle or copy an agent that holds its environment or a figure."""

import pkgutil
import sys
import types
from typing import Any

_kept = sys.modules["_kept_objects"] = types.ModuleType("_kept_objects")


class ByReference:
    """A pickle of it holds only a name, and loading that gives this same object.

    That is enough, because no file outlives the run.
    """

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        setattr(_kept, name := f"object{id(self)}", self)
        return pkgutil.resolve_name, (f"{_kept.__name__}:{name}",)
