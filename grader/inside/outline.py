"""All that loading needs to know of a student's file, as plain data that later runs can reuse.

Reading a notebook can take longer than running it. So a submission's first run reads it before any
of its code has run, and the grader hands the result to its other runs.
"""

import __future__

import ast
import builtins
import functools
import marshal
import sys
import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from types import CodeType
from typing import Any

from grader.inside import analysis
from grader.inside.analysis import Analysis
from grader.inside.effects import Function
from grader.inside.parsing import Broken

Compiled = tuple[bytes, tuple[Any, ...], str]
"""The marshalled code, or else the error's name and arguments; and the warnings of the compiler."""

_outlines: dict[tuple[str, str], "Outline"] = {}


@dataclass(eq=False, slots=True)
class Statement:
    """The sets of names are those of `Effects`, and take in the functions that it calls."""

    index: int
    line: int
    kind: str
    """One of "function", "class", "assignment", "broken" and "other"."""
    overwrites: bool
    is_setting: bool
    loops: bool
    steps: bool
    binds: frozenset[str]
    reads: frozenset[str]
    changes: frozenset[str]
    reaches: frozenset[str]
    attempts: list[Compiled]
    """Should a definition fail, it is tried without its annotations: they may name a module
    that is missing."""

    def replaces(self, name: str) -> bool:
        """Whether it gives the name a new value whenever it runs to its end."""
        return self.overwrites and name in self.binds


class Outline:
    """What is not among the `known` facts is read from the file when it is first needed."""

    def __init__(self, path: str, read: Callable[[], Analysis], **known: Any) -> None:
        self.path, self._read = path, read
        self.known = known or _first_facts(read())
        self.from_notebook: bool = self.known["from_notebook"]
        self.cell_starts: list[int] = self.known["cell_starts"]
        self.written_modules: set[str] = self.known["written_modules"]
        self.whole: Compiled | None = self.known["whole"]
        """For a script that only defines things, and so is quick to run whole."""

    @functools.cached_property
    @analysis.without_collecting()
    def statements(self) -> list[Statement]:
        return [Statement(*fields) for fields in self.detailed()["statements"]]

    @property
    def functions(self) -> dict[str, bool]:
        """For each function and method, whether calling it can lead to a loop."""
        functions: dict[str, bool] = self.detailed()["functions"]
        return functions

    def detailed(self) -> dict[str, Any]:
        if "statements" not in self.known:
            self.known |= _details(self._read())
        return self.known

    def training(self, graded: Collection[str]) -> set[Statement]:
        """The statements that step a world or try out the graded code, and all that use their
        results."""
        long = {name for name in graded if self.functions[name]}
        found, results, others = set(), set[str](), set[str]()
        for one in self.statements:
            trains = one.steps or one.reaches & long or (one.reads & results) - others
            if trains and one.kind not in ("function", "class"):
                found.add(one)
            (results if trains and one.kind != "function" else others).update(one.binds)
        return found


def outline_of(path: str, root: str, **known: Any) -> Outline:
    """`root` is the folder of the submission, in which its other modules are found."""
    if (path, root) not in _outlines:
        _outlines[path, root] = Outline(path, lambda: analysis.of_file(path, root), **known)
    return _outlines[path, root]


def read_ahead(path: str, root: str) -> bytes:
    """For `recall`: the outlines of this file, and of those that were read along with it."""
    with analysis.without_collecting():
        known = {}
        for one in analysis.along_with(path, root):
            outline = Outline(one.path, lambda one=one: one)  # type: ignore[misc]
            known[one.path] = outline.known if outline.whole else outline.detailed()
        return marshal.dumps(known)


def recall(outlines: bytes, root: str) -> None:
    with analysis.without_collecting():
        for path, known in marshal.loads(outlines).items():
            outline_of(path, root, **known)


def code_of(compiled: Compiled) -> CodeType:
    """It warns and raises as compiling it here would."""
    code, error, warned = compiled
    if warned:
        sys.stderr.write(warned)
    if error:
        raise getattr(builtins, error[0])(*error[1:])
    loaded: CodeType = marshal.loads(code)
    return loaded


def _first_facts(read: Analysis) -> dict[str, Any]:
    body, from_notebook, cells = read.parsed
    return {
        "from_notebook": from_notebook,
        "cell_starts": [cell.first for cell in cells],
        "written_modules": {name for cell in cells if (name := cell.writes)},
        "whole": _compiled(body, read.path, False) if read.only_defines else None,
    }


def _details(read: Analysis) -> dict[str, Any]:
    shared = functools.cache(lambda names: names)  # Equal sets are then marshalled once.
    statements = []
    for index, one in enumerate(read.statements):
        node, does = one.node, one.does
        facts = _kind(node), one.overwrites, read.is_setting(one), does.loops, does.steps
        names = map(shared, map(frozenset, (does.binds, does.reads, does.changes, one.reaches)))
        ways = {read.postpones_annotations} | ({True} if one.is_annotated else set())
        attempts = [_compiled([node], read.path, postpone) for postpone in sorted(ways)]
        statements.append((index, node.lineno, *facts, *names, attempts))
    return {"statements": statements, "functions": {one: read.loops(one) for one in read.functions}}


def _kind(node: ast.stmt) -> str:
    kinds = {ast.ClassDef: "class", ast.Assign: "assignment", Broken: "broken"}
    return "function" if isinstance(node, Function) else kinds.get(type(node), "other")


def _compiled(body: list[ast.stmt], path: str, postpone_annotations: bool) -> Compiled:
    if body and isinstance(body[0], Broken):
        return b"", _as_data(body[0].error), ""
    flags = __future__.annotations.compiler_flag if postpone_annotations else 0
    with warnings.catch_warnings(record=True) as caught:
        try:
            code = compile(ast.Module(body, []), path, "exec", flags)
        except (SyntaxError, ValueError, RecursionError) as error:
            return b"", _as_data(error), ""
    said = (warnings.formatwarning(one.message, one.category, path, one.lineno) for one in caught)
    return marshal.dumps(code), (), "".join(said)


def _as_data(error: Exception) -> tuple[Any, ...]:
    """The compiler does not always put a syntax error's place among its arguments."""
    if isinstance(error, SyntaxError):
        place = error.filename, error.lineno, error.offset, error.text
        return type(error).__name__, error.msg, place
    return type(error).__name__, str(error)
