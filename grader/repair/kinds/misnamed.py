"""Telltale slips that show in the student's own names, even while the code still crashes."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from grader.repair.program.edits import Edit
from grader.repair.program.flow import parameters
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import called, dotted, word

_COST = 0.2


def edits(site: Site) -> Iterator[Edit]:
    found = [*_flags_crossed(site), *_value_as_action(site)]
    for node in site.nodes:
        found += _arguments_crossed(site, node) if isinstance(node, ast.Call) else ()
    yield from (replace(edit, has_evidence=True) for edit in found)


def _flags_crossed(site: Site) -> Iterator[Edit]:
    """A step gives `terminated` before `truncated`."""
    results = getattr(site.target, "elts", [])
    if site.steps and len(results) == 5 and "trunc" in _spelt(results[2]):
        yield _swapped(site, results[2], results[3])


def _arguments_crossed(site: Site, call: ast.Call) -> Iterator[Edit]:
    """Each of two arguments has the name of the other's parameter."""
    function = site.survey.functions.get(called(call))
    takes = [name.lower() for name in parameters(function)] if function else []
    for (first, name), (second, other) in combinations(zip(call.args, takes, strict=False), 2):
        if (_spelt(first), _spelt(second)) == (other, name):
            yield _swapped(site, first, second)


def _value_as_action(site: Site) -> Iterator[Edit]:
    """What is a random action on another branch is here the largest value, not its position."""
    value = site.value
    while isinstance(value, ast.Call) and called(value) == "int" and value.args:
        value = value.args[0]
    if not isinstance(value, ast.Call) or called(value) not in ("max", "amax") or value.keywords:
        return
    owner = site.source.of(value.func).rpartition(".")[0]
    others = (one for one in site.survey.inside(site.function) if one is not site and one.value)
    alike = (one for one in others if type(one.node) is type(site.node))
    draws = any(one.writes == site.writes and is_random(one.value or one.node) for one in alike)
    if owner and draws and len(value.args) < 2:
        facts = {"old": called(value), "meant": "argmax"}
        yield site.change(value.func, f"{owner}.argmax", "function", _COST, **facts)


def _spelt(node: ast.expr) -> str:
    return word(dotted(node) or "").lower()


def _swapped(site: Site, first: ast.expr, second: ast.expr) -> Edit:
    of = site.source.of
    splices = [site.replacing(first, of(second)), site.replacing(second, of(first))]
    return site.edit(splices, "swapped", _COST, old=site.quote(first), other=site.quote(second))
