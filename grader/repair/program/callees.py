"""What a call in the student's code calls, and which of its arguments goes to which name."""

import ast
import re
from typing import NamedTuple

from grader.repair.program.flow import parameters
from grader.repair.program.sites import Site
from grader.repair.program.source import called, dotted


class Callee(NamedTuple):
    takes: list[str]
    """Its parameters, or the fields of a dataclass or a named tuple."""
    function: ast.FunctionDef | None = None


def callee(site: Site, call: ast.AST) -> Callee | None:
    """None unless the student defined it."""
    name = called(call)
    if name == "__init__":
        owners = (one for one in site.around if isinstance(one, ast.ClassDef))
        return _constructor(site, {dotted(base) for one in owners for base in one.bases})
    if function := site.survey.functions.get(name):
        return Callee(parameters(function), function)
    return _constructor(site, {name}) if name else None


def passed(site: Site, call: ast.Call) -> dict[str, ast.expr]:
    """The call's arguments, each under the name that receives it."""
    takes = own.takes if (own := callee(site, call)) else []
    is_unbound = called(call) == "__init__" and "self" in map(dotted, call.args[:1])
    by_place = dict(zip(takes, call.args[is_unbound:], strict=False))
    return by_place | {one.arg: one.value for one in call.keywords if one.arg}


def _constructor(site: Site, names: set[str | None]) -> Callee | None:
    """That of one of these classes, or else of a class that it inherits from."""
    members = list[ast.stmt]()
    for owner in reversed(site.source.tree.body):
        if isinstance(owner, ast.ClassDef) and owner.name in names:
            names = names | set(map(dotted, owner.bases))
            members += owner.body
        is_tuple = isinstance(owner, ast.Assign) and called(owner.value) == "namedtuple"
        if isinstance(owner, ast.Assign) and is_tuple and dotted(owner.targets[0]) in names:
            texts = re.findall(r"\w+", site.source.of(owner.value).partition(",")[2])
            return Callee([one for one in texts if one != "field_names"])
    for member in members:
        if isinstance(member, ast.FunctionDef) and member.name == "__init__":
            return Callee(parameters(member), member)
    fields = [dotted(one.target) or "" for one in members if isinstance(one, ast.AnnAssign)]
    return Callee(fields) if fields else None
