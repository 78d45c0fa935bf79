"""Finds the variables that only give a name to one step of a calculation."""

import ast
from collections.abc import Iterator

from grader.repair.program import roles
from grader.repair.program.flow import names_in
from grader.repair.program.sites import LOOPS, Site
from grader.repair.program.source import base_of, called, dotted, word
from grader.repair.program.survey import Survey
from grader.repair.program.suspicion import starts_afresh

_OPERATIONS = (ast.BinOp, ast.Call, ast.Subscript, ast.IfExp, ast.Compare, ast.Name, ast.Attribute)
_CAN_BE_REPEATED = {"max", "min", "amax", "argmax", "sum", "mean", "abs", "len", "int", "float"}
_NUMBERS = ("int", "float", "bool")
_CLOSED = (ast.JoinedStr, ast.FunctionDef, ast.ClassDef, ast.With, ast.Match)
"""No value is written out inside these."""


def find(survey: Survey) -> Iterator[tuple[Site, list[ast.Name]]]:
    """Each assignment whose value could be written at all of the name's uses, with those uses."""
    for site in filter(_is_a_calculation, survey.sites):
        assert site.function and isinstance(site.target, ast.Name)
        named = (one for one in ast.walk(site.function) if dotted(one) == site.target.id)
        uses = [one for one in named if isinstance(one, ast.Name) and one is not site.target]
        if uses and all(isinstance(one.ctx, ast.Load) for one in uses) and _holds(site, uses):
            yield site, uses


def _is_a_calculation(site: Site) -> bool:
    """A name for the state, the reward or a rate is kept, as the search knows those by name."""
    node, value, name = site.node, site.value, dotted(site.target or site.node)
    if not (site.function and type(site.target) is ast.Name and isinstance(value, _OPERATIONS)):
        return False
    is_own_line = node.lineno == node.end_lineno and site.source.stands_alone(node)
    is_unpacked = isinstance(getattr(value, "slice", None), ast.Constant)
    is_given = any(getattr(one, "arg", "") == name for one in ast.walk(site.function.args))
    has_role = site.family(name) or roles.suggested_by(name or "") in roles.FAMILIES
    is_kept = is_unpacked or is_given or has_role or starts_afresh(site)
    return is_own_line and type(node) is ast.Assign and not (is_kept or site.steps)


def _holds(site: Site, uses: list[ast.Name]) -> bool:
    """Whether the expression still has the same value wherever the name is used."""
    block = site.source.block(site.node)
    later = block[block.index(site.node) + 1 :]
    depth = len(site.around)
    around = [list(site.source.ancestors(one)) for one in uses]
    owners = [next((one for one in own if one in later), None) for own in around]
    if None in owners or any(isinstance(one, _CLOSED) for own in around for one in own[:-depth]):
        return False
    between = later[: max(later.index(one) for one in owners if one) + 1]
    is_looped = any(isinstance(one, LOOPS) and one not in site.loops for a in around for one in a)
    if (is_looped or len(uses) > 1) and not site.calls <= _CAN_BE_REPEATED:
        return False
    end = max(one.lineno for one in uses)
    statements = (one for each in between for one in ast.walk(each) if isinstance(one, ast.stmt))
    run = [one for one in statements if is_looped or (one.end_lineno or 0) < end]
    needed = set(map(word, site.reads))
    return needed.isdisjoint(word(name) for one in run for name in _changed(site, one))


def _changed(site: Site, statement: ast.stmt) -> Iterator[str]:
    """A call that stands alone is made for what it changes."""
    for node in ast.walk(statement):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            yield dotted(base_of(node)) or ""
        elif isinstance(node, ast.Expr) and called(node.value) in site.survey.functions:
            yield from (name for name in site.reads if site.kind_of(name) not in _NUMBERS)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            yield from names_in(base_of(getattr(node.value.func, "value", node.value.func)))
