"""Imports the student's files so that only what the graded code depends on is run.

A script that only defines things is run whole, as Python would. Any other file, and any file of
the submission that it imports, becomes a module whose names are loaded on first use.
"""

import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import FileFinder, ModuleSpec
from types import ModuleType
from typing import Any

from grader.inside import analysis
from grader.inside.crash import MissingEntry
from grader.inside.namespace import MISSING, Namespace
from grader.inside.outline import Outline, Statement, code_of, outline_of


def load(folder: str, entry: str) -> ModuleType:
    """The module of the entry file. None of it has run yet."""
    sys.path_hooks.insert(0, lambda path: _finder(path, folder))
    sys.path_importer_cache.pop(folder, None)
    name = entry.removesuffix(".py").replace(".", "_").replace("/", ".")
    outline = outline_of(path_of(folder, entry), folder)
    if outline.written_modules:
        sys.meta_path.append(_WrittenModules(outline, folder))
    module = sys.modules[name] = _module(name, _Loader(outline, is_entry=True))
    module.__package__ = name.rpartition(".")[0] or _as_package(folder)
    return module


def path_of(folder: str, entry: str) -> str:
    return os.path.normpath(os.path.join(folder, entry))


def _as_package(folder: str) -> str:
    """A file that was handed in without the package around it may still import `.helpers`."""
    package = sys.modules["_submission"] = ModuleType("_submission")
    package.__path__ = [folder]
    return package.__name__


def run_the_rest(module: ModuleType) -> None:
    """For a script that lacks what was asked of it: its other lines may define it, or say why."""
    loader = _loader(module)
    if loader.namespace and not loader.outline.from_notebook:
        loader.namespace.run_all_but_training()


def versions(module: ModuleType, name: str) -> Sequence[ModuleType]:
    """For each definition of a function or class, the file as it stood when that one was used."""
    outline = _loader(module).outline
    found = [one for one in outline.statements if _defines(one, name)]
    ends = [one.index for one in found[1:]] + [len(outline.statements)]
    return _Versions(
        _module(module.__name__, _Loader(outline, True, _first_use(outline, one, name, end)))
        for one, end in zip(found, ends, strict=False)
    )


class _Versions(list[ModuleType]):
    def __getitem__(self, index: Any) -> Any:
        try:
            return super().__getitem__(index)
        except IndexError:
            raise MissingEntry from None


def _defines(statement: Statement, name: str) -> bool:
    return statement.kind in ("function", "class", "broken") and name in statement.binds


def _first_use(outline: Outline, definition: Statement, name: str, end: int) -> int:
    """The index of the first statement to use a definition, or else of the end of its cell."""
    following = outline.statements[definition.index + 1 : end]
    for statement in following:
        if name in statement.reaches | statement.reads - statement.changes:
            return statement.index
    next_cell = min((one for one in outline.cell_starts if one > definition.line), default=None)
    in_cell = [one for one in following if next_cell is None or one.line < next_cell]
    return definition.index + 1 + (len(in_cell) if outline.cell_starts else 0)


class _StudentModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        is_probe = name.startswith("__") and name != "__all__"  # Imports look for `__path__`.
        value = MISSING if is_probe else _loader(self).fetch(self, name)
        if value is MISSING:
            problem = f"module {self.__name__!r} has no attribute {name!r}"
            raise AttributeError(problem, name=name, obj=self)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if not name.startswith("__"):
            _loader(self).keep(name, value)

    def __dir__(self) -> list[str]:
        statements = _loader(self).outline.statements
        return [*vars(self), *(name for one in statements for name in one.binds - {"*"})]


class _Loader:
    def __init__(self, outline: Outline, is_entry: bool = False, end: int | None = None) -> None:
        self.outline, self._is_entry, self._end = outline, is_entry, end
        self.namespace: Namespace | None = None
        self._may_run_whole = end is None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StudentModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if not self._is_entry:  # The entry waits, so that an adapter can set its globals first.
            self._run_whole(module)

    def fetch(self, module: ModuleType, name: str) -> Any:
        if self._run_whole(module):
            return getattr(module, name, MISSING)
        if self.namespace is None:
            self.namespace = Namespace(self.outline, vars(module), self._end)
        return self.namespace.load(name, graded=self._is_entry)

    def keep(self, name: str, value: Any) -> None:
        """A name that is set from outside keeps that value, whatever the file says."""
        self._may_run_whole = False
        if self.namespace:
            self.namespace.given[name] = value

    def _run_whole(self, module: ModuleType) -> bool:
        if not (self._may_run_whole and self.outline.whole):
            return False
        self._may_run_whole, names = False, vars(module)
        before = dict(names)
        code = code_of(self.outline.whole)
        module.__class__ = ModuleType
        try:
            exec(code, names)
        except Exception:  # The graded code may not need the line that failed.
            names.clear()
            names.update(before)
            module.__class__ = _StudentModule
            return False
        return True


def _loader(module: ModuleType) -> _Loader:
    loader: _Loader = vars(module)["__loader__"]
    return loader


def _spec(name: str, loader: _Loader) -> ModuleSpec:
    spec = ModuleSpec(name, loader, origin=loader.outline.path)  # type: ignore[arg-type]
    spec.has_location = True
    return spec


def _module(name: str, loader: _Loader) -> ModuleType:
    return importlib.util.module_from_spec(_spec(name, loader))


def _finder(path: str, folder: str) -> FileFinder:
    """The import system's finder for a folder of the submission."""
    path = os.path.abspath(path)
    if not os.path.isdir(path) or not (path + os.sep).startswith(folder + os.sep):
        raise ImportError
    make_loader: Any = lambda name, file: _Loader(outline_of(file, folder))  # noqa: E731
    return FileFinder(path, (make_loader, [".py"]))


class _WrittenModules:
    """Finds the modules that a notebook saves with `%%writefile`."""

    def __init__(self, notebook: Outline, folder: str) -> None:
        self._notebook, self._folder = notebook, folder

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._notebook.written_modules:
            return None
        read = analysis.of_written_module(self._notebook.path, self._folder, name)
        return _spec(name, _Loader(Outline(read.path, lambda: read)))
