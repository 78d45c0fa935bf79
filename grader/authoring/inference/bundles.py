"""Settings that a solution is given together: as a dict, a dataclass or argparse's namespace."""

import ast
import keyword
from typing import Any, NamedTuple

from grader.authoring.inference.roles import role
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.syntax import looked_up
from grader.inside.effects import callee


class Bundle(NamedTuple):
    keys: list[str]
    """Those that the solution reads."""
    optional: set[str]
    """Those that it has a default for."""
    others: dict[str, Any]
    """The rest of the course's settings, with their values. Students may read these too."""
    is_a_dict: bool


def read_by(subject: Subject) -> Bundle:
    defaults: dict[str, ast.expr | None] = {}
    is_a_dict = False
    for node in subject.nodes:
        if (entry := looked_up(node)) and _is_a_bundle(entry[0]):
            defaults[entry[1]], is_a_dict = entry[2], True
        elif isinstance(node, ast.Attribute) and _is_a_bundle(node.value) and node.attr != "get":
            defaults[node.attr] = None
    keys = list(filter(_is_a_name, defaults))
    optional = {key for key in keys if defaults[key]}
    return Bundle(keys, optional, _others(subject, set(keys)), is_a_dict)


def _others(subject: Subject, read: set[str]) -> dict[str, Any]:
    code = subject.code
    written = (one for module in code.course for one in module.index.settings)
    fullest = max(written, key=lambda one: len(read & one.keys()), default={})
    keys = filter(_is_a_name, fullest if read & fullest.keys() else ())
    return {key: code.entry(key) for key in keys if key not in read}


def _is_a_bundle(node: ast.expr) -> bool:
    return role(callee(node)) == "settings" and callee(node) != "info"


def _is_a_name(key: str) -> bool:
    return key.isidentifier() and not keyword.iskeyword(key)
