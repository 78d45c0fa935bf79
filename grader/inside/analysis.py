"""Reads what each of a file's top-level statements does, and which others it depends on."""

import ast
import contextlib
import copy
import functools
import gc
import importlib.util
import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.inside import cells, effects, parsing
from grader.inside.effects import Effects, Function
from grader.inside.parsing import Broken, Parsed

_SETTINGS_MATTER = sys.stdlib_module_names | {"numpy", "gym", "gymnasium", "kuimaze", "kuimaze2"}
_CLOCKS = {"time", "perf_counter", "monotonic", "process_time", "now"}
_BIND_ANY_NAME = {"globals", "locals", "vars", "exec"}
_REPLACING = Function | ast.ClassDef | ast.Assign | ast.AnnAssign | ast.ImportFrom | ast.Import


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """A syntax tree is many objects and no garbage. Looking for some doubled the time to load."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(eq=False)
class Statement:
    """`does` takes in what the student's functions do when the statement calls them."""

    node: ast.stmt
    does: Effects
    reaches: set[str] = field(default_factory=set)
    """The functions that it calls, directly or not."""

    @property
    def overwrites(self) -> bool:
        """Whether it gives each name that it binds a new value, whenever it runs to its end."""
        if isinstance(self.node, ast.Import) and "." in self.node.names[0].name:
            return bool(self.node.names[0].asname)
        return isinstance(self.node, _REPLACING | Broken)

    @property
    def is_annotated(self) -> bool:
        """Whether it defines a function or a class that has annotations."""
        inner = _inner(self.node) if isinstance(self.node, ast.FunctionDef | ast.ClassDef) else ()
        return any(getattr(one, "annotation", getattr(one, "returns", None)) for one in inner)


class Analysis:
    def __init__(self, parsed: Parsed, path: str, root: str) -> None:
        """`root` is the folder of the submission, in which its other modules are found."""
        self.parsed, self.path, self._root = parsed, path, root
        self._own_modules: list[Analysis] = []
        self._imported: dict[str, bool] = {}
        """For each imported name, whether a change to it can bear on other code."""

    @functools.cached_property
    def only_defines(self) -> bool:
        """Whether it is a script that is quick to run whole."""
        vars(self)["only_defines"] = True  # For a module that imports this one in turn.
        if self.parsed.from_notebook or not all(map(parsing.only_defines, self.parsed.body)):
            return False
        taken = (node for node in self.parsed.body if isinstance(node, ast.ImportFrom))
        others = (self._own_module(node.module or "", node.level) for node in taken)
        return all(other.only_defines for other in others if other)

    @functools.cached_property
    @without_collecting()
    def statements(self) -> list[Statement]:
        vars(self)["statements"] = []  # Modules that import each other get this far twice.
        nodes = [single for node in self.parsed.body for single in self._singles(node)]
        found = [Statement(node, _effects(node)) for node in nodes]
        for node in nodes:
            self._note_imports(node)
        aliases: dict[str, set[str]] = defaultdict(set)
        for statement in found:
            for name, wholes in statement.does.aliases.items():
                aliases[name] |= wholes
            self._follow_calls(statement)
            does = statement.does
            does.changes |= does.commands - self._imported.keys()
            does.changes = effects.with_aliases(does.changes, aliases)
        return found

    @functools.cached_property
    def functions(self) -> dict[str, list[Function]]:
        """Functions and methods by their bare names. A class's name stands for its `__init__`."""
        found = defaultdict(list)
        waiting: list[tuple[ast.AST, str]] = [(node, "") for node in self.parsed.body]
        while waiting:
            node, owner = waiting.pop()
            if isinstance(node, Function):
                found[owner if node.name == "__init__" else node.name].append(node)
            elif not isinstance(node, ast.expr):
                owner = node.name if isinstance(node, ast.ClassDef) else owner
                waiting += [(child, owner) for child in ast.iter_child_nodes(node)]
        return dict(found)

    @functools.cached_property
    def postpones_annotations(self) -> bool:
        futures = (one for one in self.parsed.body if getattr(one, "module", "") == "__future__")
        return any("annotations" in _effects(node).binds for node in futures)

    def is_setting(self, statement: Statement) -> bool:
        """Whether it matters though no name leads to it, as `np.random.seed(0)` does."""
        does = statement.does
        if "*" in does.binds or _BIND_ANY_NAME & does.calls.keys():
            return True
        changes_a_module = any(self._imported.get(name) for name in does.changes)
        reads_the_clock = isinstance(statement.node, ast.Assign) and does.calls.keys() <= _CLOCKS
        return not does.loops and (changes_a_module or (reads_the_clock and bool(does.calls)))

    def loops(self, function: str) -> bool:
        """Whether calling it can lead to a loop."""
        return any(one.loops for _, one in self._reached({function}))

    def _singles(self, node: ast.stmt) -> Iterator[ast.stmt]:
        """A statement for each name of an import, and for each line under the main guard."""
        if isinstance(node, ast.If) and parsing.is_main_guard(node):
            for inner in node.body if self.parsed.from_notebook else node.orelse:
                yield from self._singles(inner)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in self._spelt_out(node):
                single = copy.copy(node)
                single.names = [alias]
                yield single
        else:
            yield node

    def _spelt_out(self, node: ast.Import | ast.ImportFrom) -> list[ast.alias]:
        """With `*` replaced by the names that it stands for, if the module is the student's."""
        if not isinstance(node, ast.ImportFrom) or node.names[0].name != "*":
            return node.names
        other = self._own_module(node.module or "", node.level)
        names = {name for one in other.statements for name in one.does.binds} if other else {"*"}
        if "__all__" in names:
            return node.names
        public = sorted(name for name in names if not name.startswith("_"))
        return [ast.copy_location(ast.alias(name), node) for name in public]

    def _note_imports(self, statement: ast.stmt) -> None:
        for node in [statement] if isinstance(statement, _REPLACING) else _inner(statement):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                module, level = getattr(node, "module", alias.name) or "", getattr(node, "level", 0)
                names = (module, f"{module}.{alias.name}")
                own = [found for name in names if (found := self._own_module(name, level))]
                self._own_modules += [one for one in own if one not in self._own_modules]
                matters = bool(own) or module.partition(".")[0] in _SETTINGS_MATTER
                self._imported[alias.asname or alias.name.partition(".")[0]] = matters

    def _own_module(self, name: str, level: int) -> "Analysis | None":
        folder = os.path.join(self.path, *[os.pardir] * level) if level else self._root
        stem = os.path.normpath(os.path.join(folder, *name.split(".")))
        for path in (stem + ".py", os.path.join(stem, "__init__.py")):
            if path != self.path and os.path.isfile(path):
                try:
                    return of_file(path, self._root)
                except (SyntaxError, ValueError):
                    return None  # Importing it reports the error, should it be needed.
        return None

    def _follow_calls(self, statement: Statement) -> None:
        does = statement.does
        statement.reaches |= does.calls.keys()
        for name, passed in does.calls.items():
            for is_here, called in self._reached({name}):
                statement.reaches |= called.calls.keys()
                does.loops |= called.loops
                does.steps |= called.steps
                if called.changes_arguments:
                    does.changes |= passed
                if is_here:
                    does.binds |= called.binds
                    does.changes |= called.changes
                    does.commands |= called.commands

    def _reached(self, names: set[str]) -> Iterator[tuple[bool, Effects]]:
        """Each function that calling these can lead to, and whether it is in this file."""
        seen, waiting = set(names), list(names)
        while waiting:
            name = waiting.pop()
            for one in (self, *self._own_modules):
                for called in map(_of_function, one.functions.get(name, ())):
                    yield one is self, called
                    waiting += called.calls.keys() - seen
                    seen |= called.calls.keys()


_analyses: dict[tuple[str, str], Analysis] = {}


def of_file(path: str, root: str) -> Analysis:
    if (path, root) not in _analyses:
        with without_collecting(), warnings.catch_warnings(action="ignore"):
            _analyses[path, root] = Analysis(parsing.parse(_source(path), path), path, root)
    return _analyses[path, root]


def of_written_module(notebook: str, root: str, name: str) -> Analysis:
    """Of the cells that a notebook saves under this name with `%%writefile`."""
    written = [cell for cell in cells.split(_source(notebook)) if cell.writes == name]
    body = [node for cell in written for node in parsing.parse_cell(cell, notebook)]
    return Analysis(Parsed(body, True, written), notebook, root)


def along_with(path: str, root: str) -> Iterator[Analysis]:
    """Of this file, and of each that the caller's questions have led to. They are not kept."""
    of_file(path, root)
    done = 0
    try:
        while done < len(_analyses):
            yield list(_analyses.values())[done]
            done += 1
    finally:
        _analyses.clear()
        _of_function.cache_clear()


def _source(path: str) -> str:
    with open(path, "rb") as file:
        data = file.read()
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, ValueError):
        compile(data, path, "exec")  # Python's own error names the file and the line.
        return data.decode(errors="replace")


_of_function = functools.cache(effects.of_function)


def _inner(statement: ast.AST) -> Iterator[ast.AST]:
    """It and the statements in it, without their expressions."""
    yield statement
    for child in ast.iter_child_nodes(statement):
        if not isinstance(child, ast.expr):
            yield from _inner(child)


def _effects(node: ast.stmt) -> Effects:
    return Effects(binds=node.names) if isinstance(node, Broken) else effects.of_statement(node)
