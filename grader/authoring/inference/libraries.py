"""The libraries that a course's files import. Students may use any of them, as the starter has."""

import ast
import importlib.util
import re
import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import NamedTuple

from grader.authoring.inference.solution import PROVIDED, Module
from grader.inside import display

_WRITTEN = re.compile(rb"%%writefile.* (\w+)\.py")
_NEVER_GRADED = {"assignments", "reference", "google", "pytest"}


class Libraries(NamedTuple):
    installed: list[str]
    """For the assignment's `imports`."""
    absent: list[str]


def imported_by(modules: Sequence[Module]) -> Libraries:
    """Without the course's own modules, and those that every graded run has."""
    own = {module.name.removesuffix(".py").partition("/")[0] for module in modules}
    for module in modules:
        own.update(map(bytes.decode, _WRITTEN.findall(module.script)))
    free = own | PROVIDED | _NEVER_GRADED | sys.stdlib_module_names | {*display.LIBRARIES}
    wanted = [
        one for module in modules for one in _imports(module) if one[0].split(".")[0] not in free
    ]
    known = metadata.packages_distributions() if wanted else {}
    installed, absent = set[str](), set[str]()
    for name, inside in wanted:
        if (top := name.partition(".")[0]) in known:
            installed.update(filter(_is_a_module, (top, name, *inside)))
        else:
            absent.add(top)
    return Libraries(sorted(installed), sorted(absent))


def _imports(module: Module) -> Iterator[tuple[str, list[str]]]:
    """Each module, with the names that are taken from it, which may be modules too."""
    for node in module.index.imports:
        if isinstance(node, ast.Import):
            yield from ((alias.name, []) for alias in node.names)
        elif node.module and not node.level:
            yield node.module, [f"{node.module}.{alias.name}" for alias in node.names]


def _is_a_module(name: str) -> bool:
    try:
        return importlib.util.find_spec(name) is not None
    except ImportError:
        return False
