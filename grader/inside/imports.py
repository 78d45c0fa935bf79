"""Decides what a submission can import, in the same way with and without confinement.

Its path holds its own folder and the standard library. Each allowed package is found by name, so
nothing else that is installed beside the grader is in reach.
"""

import contextlib
import importlib
import os
import sys
import types
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from grader.inside import clock

STUDENT_PACKAGES = os.path.join(os.path.dirname(__file__), "student-packages")

_LINKED_MODULES = """
    _bz2 _ctypes _curses _decimal _hashlib _lzma _sqlite3 _ssl _uuid pyexpat readline zlib
""".split()
"""They need system libraries, which a confined process cannot open."""

_NOT_STANDARD = {"site-packages", "dist-packages", "test", "idlelib", "ensurepip"}


class Library:
    """The standard library and the allowed packages. Making one loads what every run shares."""

    def __init__(
        self, standard: list[str], drivers: list[str], extras: list[str], entries: list[str]
    ):
        sys.path.insert(0, STUDENT_PACKAGES)
        self.drivers: dict[str, Any] = {
            name: importlib.import_module(f"grader.inside.drivers.{name}") for name in drivers
        }
        for name in extras:
            importlib.import_module(name)
        self._standard = [path for path in standard if os.path.exists(path)]
        packages = (name for driver in self.drivers.values() for name in driver.PACKAGES)
        names = {"numpy", "numpy.libs", *packages, *entries}
        self._found = {name: path for name in names if (path := _locate(name))}

    def load_system_libraries(self) -> None:
        for name in _LINKED_MODULES:
            with contextlib.suppress(ImportError):
                importlib.import_module(name)

    def folders_to_list(self) -> list[str]:
        """Imports list these, though not all that is in them may be read."""
        parents = {os.path.dirname(path) for path in self._found.values()}
        return [path for path in (*self._standard, *sorted(parents)) if os.path.isdir(path)]

    def readable(self) -> list[str]:
        """The files and trees that a submission may read."""
        paths = sorted(self._found.values())
        for path in self._standard:
            names = set(os.listdir(path)) - _NOT_STANDARD if os.path.isdir(path) else {""}
            paths += [os.path.normpath(os.path.join(path, name)) for name in sorted(names)]
        return [path for path in paths if os.path.exists(path)]

    def close_off(self) -> None:
        """Take everything else out of the import system."""
        sys.path[:] = self._standard
        sys.meta_path.insert(0, self)
        sys.dont_write_bytecode = True
        for name in list(sys.modules):
            if name.partition(".")[0] in ("grader", "landlockpy", "seccompy"):
                del sys.modules[name]
        sys.modules.update({name: _Inert(name) for name in _TKINTER})

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name == "asyncio.runners":  # By now its loop is defined, and that needs real time.
            vars(sys.modules["asyncio.base_events"])["time"] = clock.REAL
        if name not in self._found:
            return None
        return PathFinder.find_spec(name, [os.path.dirname(self._found[name])])


def _locate(name: str) -> str | None:
    """The folder or file of a top-level module, or a folder of the libraries that it links."""
    if "." in name:
        return next(filter(os.path.isdir, (os.path.join(path, name) for path in sys.path)), None)
    spec = PathFinder.find_spec(name)
    return next(iter(spec.submodule_search_locations or ()), spec.origin) if spec else None


_TKINTER = ("tkinter", "tkinter.ttk", "tkinter.font", "tkinter.messagebox")


class _Inert(types.ModuleType):
    """Stands in for `tkinter`, so that a left-over import works whether or not the host has it."""

    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return _Widget


class _Widget:
    def __init__(self, *arguments: object, **keywords: object) -> None:
        pass

    def __getattr__(self, name: str) -> "_Widget":
        return self

    def __call__(self, *arguments: object, **keywords: object) -> "_Widget":
        return self
