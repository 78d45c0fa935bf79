"""Telltale slips that show in the student's own names, even while the code still crashes."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from grader.repair.program import roles
from grader.repair.program.edits import Edit
from grader.repair.program.flow import parameters
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import called, dotted, word
from grader.repair.program.suspicion import learns

_COST = 0.2


def edits(site: Site) -> Iterator[Edit]:
    found = [*_flags_crossed(site), *_value_as_action(site), *_unpacked_crossed(site)]
    found += _total_for_reward(site)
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


def _unpacked_crossed(site: Site) -> Iterator[Edit]:
    """A tuple is stored, and later unpacked into the same names in another order."""
    items = getattr(site.target, "elts", [])
    for other, packed in _stored_tuples(site) if len(items) > 1 and not site.steps else ():
        names, stored = list(map(_spelt, items)), list(map(_spelt, packed.elts))
        crossed = [one for one, name in zip(items, stored, strict=False) if _spelt(one) != name]
        if sorted(stored) == sorted(names) and len(crossed) == 2:
            edit = _swapped(site, *crossed)
            facts = {**edit.facts, "use": "other-order"}
            yield replace(edit, blamed=(site.start, other.start), facts=facts)


def _stored_tuples(site: Site) -> Iterator[tuple[Site, ast.Tuple]]:
    """Those that are put into something that the statement reads."""
    kept = set(map(site.key, site.reads))
    for other in (one for one in site.survey.sites if one.source is site.source):
        is_store = isinstance(other.target, ast.Subscript) or "append" in other.calls
        if is_store and not kept.isdisjoint(map(other.key, other.reads | other.writes)):
            tuples = (one for one in other.nodes if isinstance(one, ast.Tuple))
            yield from ((other, one) for one in tuples if not other.is_index(one))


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


def _total_for_reward(site: Site) -> Iterator[Edit]:
    """The episode's running total is learnt from, in a method that needs only one reward."""
    survey = site.survey
    if survey.has_returns or not (learns(site) or site.calls & survey.functions.keys()):
        return
    for other in survey.within(site.loop) if site.loop else ():
        total, reward = (dotted(one or other.node) for one in (other.target, other.value))
        is_tally = isinstance(other.node, ast.AugAssign) and other.family(reward) == "reward"
        for node in site.variables if is_tally and other.start < site.start else ():
            if reward and dotted(node) == total and reward not in site.reads:
                yield site.change(node, reward, "name", _COST, wanted_role=roles.REWARD)


def _spelt(node: ast.expr) -> str:
    return word(dotted(node) or "").lower()


def _swapped(site: Site, first: ast.expr, second: ast.expr) -> Edit:
    of = site.source.of
    splices = [site.replacing(first, of(second)), site.replacing(second, of(first))]
    return site.edit(splices, "swapped", _COST, old=site.quote(first), other=site.quote(second))
