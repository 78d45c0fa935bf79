"""The instructor's `adapter.py`: a function for each part, which calls the student's code.

It runs inside the sandbox. Here it is only read, to find what each function asks for.
"""

import ast
import builtins
import symtable
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from grader.core.errors import UsageError
from grader.inside.wire import ADAPTER

_GIVEN_TO_EVERY_MODULE = {*vars(builtins), "__file__"}


@dataclass(frozen=True)
class Adapter:
    """One function of the file."""

    path: Path
    source: str
    function: str
    line: int
    names: tuple[str, ...]
    """Its parameters: what it asks the grader for."""
    optional: frozenset[str]
    """Those that have a default."""
    uses: tuple[str, ...]
    """The names that it takes from the student's file."""
    text_of_calls: str
    """Its own source, and that of the file's other functions and classes that it names."""

    @classmethod
    def of(cls, path: Path, source: str, function: str) -> Self:
        """Raises `UsageError`, with the file and line, for a mistake that shows without running."""
        tree = _parsed(path, source)
        found = [n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == function]
        if not found:
            raise UsageError(f"{path} has no function `{function}`. Each part needs one.")
        definition = found[-1]
        plain, keyword = definition.args.args, definition.args.kwonlyargs
        optional = plain[len(plain) - len(definition.args.defaults) :]
        optional += [one for one, d in zip(keyword, definition.args.kw_defaults, strict=True) if d]
        return cls(
            path,
            source,
            function,
            definition.lineno,
            tuple(one.arg for one in (*plain, *keyword)),
            frozenset(one.arg for one in optional),
            tuple(dict.fromkeys(_taken_from_student(definition))),
            _text_of_calls(tree, definition),
        )

    @property
    def defines(self) -> str:
        """What the student's file must define, in words."""
        return " and ".join(f"`{name}`" for name in self.uses) or "what the task asks for"

    def setup(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """What the `adapter` driver needs. Parameters that it does not name stay here."""
        named = {name: value for name, value in parameters.items() if name in self.names}
        return {"adapter": self.source, "function": self.function, "parameters": named}

    def error(self, problem: str) -> UsageError:
        return UsageError(f"{self.path}:{self.line}: `{self.function}` {problem}")


@dataclass(frozen=True)
class OwnFile:
    """A file of the instructor's, read once so that a worker needs no shared folder."""

    path: Path
    text: str


@dataclass(frozen=True, eq=False)
class Homework:
    """What a `[[part]]` with an `algorithm` asks of students."""

    file: str
    algorithm: str
    adapter: Adapter
    schedules: Mapping[str, str] = field(default_factory=dict)
    initial_value: float | Literal["free"] = 0.0
    variants: Mapping[str, str | bool] = field(default_factory=dict)
    own_algorithm: OwnFile | None = None
    """The file that defines `algorithm`, if that is a class of the instructor's."""
    support: Mapping[str, bytes] = field(default_factory=dict)


def _parsed(path: Path, source: str) -> ast.Module:
    try:
        tree, table = ast.parse(source, ADAPTER), symtable.symtable(source, ADAPTER, "exec")
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", 1)
        raise UsageError(f"{path}:{line}: {getattr(error, 'msg', error)}") from error
    imported = (alias.name for n in tree.body if isinstance(n, ast.ImportFrom) for alias in n.names)
    unknown = set() if "*" in imported else _undefined(table)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in unknown:
            raise UsageError(
                f"{path}:{node.lineno}: `{node.id}` is not defined. Import it, or add it to the "
                "function's parameters."
            )
    return tree


def _undefined(top: symtable.SymbolTable) -> set[str]:
    scopes = [top]
    for scope in scopes:  # The list grows as inner scopes are found.
        scopes += scope.get_children()
    symbols = [symbol for scope in scopes for symbol in scope.get_symbols() if symbol.is_global()]
    defined = {one.get_name() for one in symbols if one.is_assigned() or one.is_imported()}
    return {one.get_name() for one in symbols} - defined - _GIVEN_TO_EVERY_MODULE


def _text_of_calls(tree: ast.Module, definition: ast.FunctionDef) -> str:
    others = {n.name: n for n in tree.body if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    reached: list[ast.AST] = [definition]
    for node in reached:  # The list grows as names are met.
        names = (one.id for one in ast.walk(node) if isinstance(one, ast.Name))
        reached += [others.pop(name) for name in names if name in others]
    return "\n".join(map(ast.unparse, reached))


def _taken_from_student(definition: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(ast.Name("student"), name, ast.Load()):
                yield name
