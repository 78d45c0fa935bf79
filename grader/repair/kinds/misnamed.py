"""Telltale slips that show in the student's own names, even while the code still crashes."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from grader.repair.program import roles, vocabulary
from grader.repair.program.callees import passed
from grader.repair.program.edits import Edit
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import called, dotted, word
from grader.repair.program.suspicion import learns

_COST = 0.2


def edits(site: Site) -> Iterator[Edit]:
    found = [*_flags_crossed(site), *_value_as_action(site), *_unpacked_crossed(site)]
    found += _total_for_reward(site)
    for slots in _slots(site):
        found += list(_crossed(site, slots)) or _other_rate(site, slots)
    yield from (replace(edit, has_evidence=True) for edit in found)


def _flags_crossed(site: Site) -> Iterator[Edit]:
    """A step gives `terminated` before `truncated`."""
    results = getattr(site.target, "elts", [])
    if site.steps and len(results) == 5 and "trunc" in _spelt(results[2]):
        yield _swapped(site, results[2], results[3])


def _slots(site: Site) -> Iterator[dict[str, ast.expr]]:
    """Values that are given names together: as arguments, in a dict, or by an assignment."""
    for node in site.nodes:
        if isinstance(node, ast.Call):
            yield passed(site, node)
        elif isinstance(node, ast.Dict):
            keys = (str(getattr(key, "value", "")) for key in node.keys)
            yield dict(zip(keys, node.values, strict=True))
    if isinstance(site.node, ast.Assign) and site.target:
        targets, values = (getattr(one, "elts", [one]) for one in (site.target, site.value))
        is_kept = len(targets) == len(values) and all("." in (dotted(t) or "") for t in targets)
        yield dict(zip(map(_spelt, targets), values, strict=True)) if is_kept else {}


def _crossed(site: Site, slots: dict[str, ast.expr]) -> Iterator[Edit]:
    """Each of two values would fit the other's name."""
    for (name, first), (other, second) in combinations(slots.items(), 2):
        is_crossed = _fits(site, first, other) and _fits(site, second, name)
        if is_crossed and not (_fits(site, first, name) or _fits(site, second, other)):
            yield _swapped(site, first, second)


def _fits(site: Site, value: ast.expr, name: str) -> bool:
    """By its own name, or by what it holds."""
    held = site.scope.roles.get(dotted(value) or "", ())
    return _spelt(value) == name.lower() or roles.suggested_by(name) in held


def _other_rate(site: Site, slots: dict[str, ast.expr]) -> Iterator[Edit]:
    """A name that suggests one rate is given another."""
    for name, value in slots.items():
        role, given = roles.suggested_by(name), dotted(value) or ""
        is_other = site.family(given) == "rate" and not _fits(site, value, name)
        is_other &= roles.suggested_by(given) != role  # Otherwise it went wrong earlier.
        if is_other and (meant := site.named(role)) and site.family(meant) == "rate":
            facts = vocabulary.meaning(site, given) | vocabulary.wanted(site, meant)
            yield site.change(value, meant, "name", 2 * _COST, **facts)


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
