"""Works out what a run was doing when it was stopped, and whether the case had a part in that."""

import ast
import builtins
import contextlib
import warnings
from collections.abc import Iterator
from enum import Enum

from grader.intake.files import Files
from grader.sandbox.experience import Experience
from grader.sandbox.source import Place

_MAX_SOURCE_BYTES = 200_000
_LONG_EPISODE = 1000


class Activity(Enum):
    """Each value is the advice that fits."""

    LOADING = (
        "This happened while your file was being loaded, before the grader called your code. "
        "Look for a loop at the top level that cannot end."
    )
    NOT_STARTED = (
        "Your code had not taken a single step in the environment that it was given. Check that "
        "the loop around this line can end."
    )
    STUCK = (
        "Your code had stopped taking steps long before. Check that the loop around this line "
        "can end."
    )
    ONE_EPISODE = (
        "Your last episode went on and on. Leave the loop as soon as the environment says that "
        "the episode is over, and limit its steps in case your agent never reaches the end."
    )
    TRAINING = (
        "Your code was still training. Check that the loop over episodes can end. If it can, "
        "train for fewer steps or do less work in each step."
    )
    COMPUTING = (
        "Check that the loop around this line can end. If it repeats until nothing changes, ties "
        "or rounding errors may keep it going for ever."
    )


def activity(
    loaded: bool, experience: Experience | None, *, stepped: bool, stalled: bool
) -> Activity:
    if not loaded:
        return Activity.LOADING
    if experience is None:
        return Activity.COMPUTING
    if not stepped:
        return Activity.NOT_STARTED
    if stalled or not len(experience):
        return Activity.STUCK
    is_long = experience.episode_lengths[-1] > max(_LONG_EPISODE, len(experience) / 2)
    return Activity.ONE_EPISODE if is_long else Activity.TRAINING


def ignores_the_case(files: Files, places: list[Place]) -> bool:
    """Whether the code that hung reads nothing that differs from case to case. In doubt, False."""
    own = [place for place in places if place[0] in files.contents]
    if not own or len(source := files.contents[own[0][0]]) > _MAX_SOURCE_BYTES:
        return False
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
        return _Flow(module).ignores_arguments_at(own[0][1])
    return False


class _Flow:
    """Follows what may depend on the case: arguments, random numbers and global variables."""

    def __init__(self, module: ast.Module) -> None:
        self._module = module
        self._varying = {"random"}
        for node in ast.walk(module):
            if isinstance(node, ast.ImportFrom) and "random" in (node.module or ""):
                self._varying |= _imported(node)
        for node in module.body:
            if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                self._varying |= _assigned(node)  # An adapter may set them.
        helpers = [node for node in module.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        while more := {one.name for one in helpers if self._varies(one)} - self._varying:
            self._varying |= more

    def ignores_arguments_at(self, line: int) -> bool:
        functions = (node for node in ast.walk(self._module) if isinstance(node, ast.FunctionDef))
        function = next((one for one in functions if _spans(one, line)), None)
        if function is None:
            return False
        parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        self._varying = self._varying - _assigned(function) | parameters
        imported = _imported(self._module)
        for statement in function.body:
            if _spans(statement, line):
                return not self._varies(statement)
            if self._varies(statement):
                if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
                    return False
                self._varying |= set(_names(statement)) - imported - vars(builtins).keys()
        return False

    def _varies(self, node: ast.AST) -> bool:
        return not self._varying.isdisjoint(_names(node))


def _spans(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def _names(tree: ast.AST) -> Iterator[str]:
    """Its variables, with any that it defines, and the `random` of `np.random`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Attribute) and node.attr == "random":
            yield node.attr


def _assigned(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _imported(tree: ast.AST) -> set[str]:
    aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
    return {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
