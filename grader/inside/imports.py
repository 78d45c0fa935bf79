"""Decides what a submission can import, in the same way with and without confinement.

Its path holds its own folder and the standard library. Each allowed package is found by name, so
nothing else that is installed beside the grader is in reach.
"""

import contextlib
import gc
import importlib
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from grader.inside import clock, crash, display, own_envs, shortcuts
from grader.inside.disk import switch

STUDENT_PACKAGES = os.path.join(os.path.dirname(__file__), "student-packages")

_LINKED_MODULES = """
    _bz2 _ctypes _curses _decimal _hashlib _lzma _sqlite3 _ssl _uuid pyexpat readline zlib
""".split()
"""They need system libraries, which a confined process cannot open."""

_ALWAYS = """
    numpy numpy.libs gym gymnasium cloudpickle farama_notifications typing_extensions
""".split()
_STAND_INS = display.StandIns()
_STANDARD_DISPLAYS = ("tkinter", "turtle")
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
        self._has_extras = bool(extras)
        self._standard = [path for path in standard if os.path.exists(path)]
        packages = (
            name for driver in self.drivers.values() for name in getattr(driver, "PACKAGES", ())
        )
        names = {*_ALWAYS, *packages, *entries}
        self._found = {name: path for name in names if (path := _locate(name))}

    def load_system_libraries(self) -> None:
        for name in _LINKED_MODULES:
            with contextlib.suppress(ImportError):
                importlib.import_module(name)

    def folders_to_list(self) -> list[str]:
        """Imports list these, though not all that is in them may be read."""
        parents = {os.path.dirname(path) for path in self._found.values()}
        return [path for path in (*self._standard, *sorted(parents)) if os.path.isdir(path)]

    def roots(self) -> list[str]:
        """The few trees that hold all of `readable`."""
        return [*self._standard, *self._found.values()]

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
        sys.meta_path.append(_STAND_INS)
        sys.dont_write_bytecode = True
        for name in list(sys.modules):
            if name.partition(".")[0] in ("grader", "landlockpy", "seccompy", *_STANDARD_DISPLAYS):
                del sys.modules[name]
        for name in _ADJUSTMENTS.keys() & sys.modules.keys():
            _ADJUSTMENTS[name](sys.modules[name])
        switch.intercept_numpy()
        if not self._has_extras:  # A library such as pandas may know numpy's functions by identity.
            shortcuts.install()
        gc.freeze()  # A run's collections then leave the pages that it shares alone.
        gc.enable()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name in _STANDARD_DISPLAYS:
            return _STAND_INS.find_spec(name)
        if name in self._found:
            path = [os.path.dirname(self._found[name])]
        elif name not in _ADJUSTMENTS:
            return None
        spec = PathFinder.find_spec(name, path)
        return _adjusted(spec) if spec and name in _ADJUSTMENTS else spec


def _locate(name: str) -> str | None:
    """The folder or file of a top-level module, or a folder of the libraries that it links."""
    if "." in name:
        return next(filter(os.path.isdir, (os.path.join(path, name) for path in sys.path)), None)
    spec = PathFinder.find_spec(name)
    return next(iter(spec.submodule_search_locations or ()), spec.origin) if spec else None


def _keep_real_time(base_events: ModuleType) -> None:
    vars(base_events)["time"] = clock.REAL  # An event loop waits in the kernel.


def _refuse_debugging(pdb: ModuleType) -> None:
    vars(pdb)["set_trace"] = crash.refuse_debugger


_ADJUSTMENTS: dict[str, Callable[[ModuleType], None]] = {
    "asyncio.base_events": _keep_real_time,
    "gymnasium": own_envs.make_harmless,
    "pdb": _refuse_debugging,
}
"""What is done to each of these modules once it is loaded."""


def _adjusted(spec: ModuleSpec) -> ModuleSpec:
    loader: Any = spec.loader
    load = loader.exec_module

    def load_and_adjust(module: ModuleType) -> None:
        load(module)
        _ADJUSTMENTS[spec.name](module)

    loader.exec_module = load_and_adjust
    return spec
