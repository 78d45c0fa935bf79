"""Writes the task's schedule for epsilon or alpha in the student's names."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from grader.repair.program import borrowing, roles, vocabulary
from grader.repair.program.edits import Edit, Splice
from grader.repair.program.layout import added, after, before
from grader.repair.program.sites import Site
from grader.repair.program.source import dotted
from grader.repair.program.survey import Survey

_BUILT_IN = ("max", "min", "abs", "if", "else")
_OF_MATH = ("exp", "sqrt", "log", "floor")


def edits(survey: Survey) -> Iterator[Edit]:
    for rate, formula in survey.schedules.items():
        for site in survey.sites:
            yield from _other_rate(site, rate)
            yield from _compounding(site, rate)
        for site in survey.sites if survey.is_wanted(rate) and formula != "free" else ():
            yield from (replace(edit, is_written=True) for edit in _at(site, rate, formula))


def _other_rate(site: Site, rate: str) -> Iterator[Edit]:
    """The schedule is applied to a rate that should stay as it is."""
    name, holder = dotted(site.target or site.node), site.named(rate)
    is_other = name in site.reads and site.family(name) == "rate"
    if (
        is_other
        and holder
        and site.survey.schedules.keys().isdisjoint(site.scope.roles[name or ""])
    ):
        splices = [site.replacing(one, holder) for one in site.variables if dotted(one) == name]
        facts = (
            vocabulary.meaning(site, name or "")
            | vocabulary.wanted(site, holder)
            | {"old": str(name)}
        )
        yield replace(site.edit(splices, "name", 0.3, **facts), has_evidence=True)


def _compounding(site: Site, rate: str) -> Iterator[Edit]:
    """A formula of the episode's number is applied to a rate that it has already lowered."""
    name, survey = dotted(site.target or site.node) or "", site.survey
    is_counted = "episode" in map(site.family, site.reads)
    if not (is_counted and name in site.reads and rate in site.scope.roles.get(name, ())):
        return
    own = [one for one in site.variables if dotted(one) == name and one is not site.target]
    kept = [one for one in site.scope.holding(rate) if len(set(site.scope.values[one])) == 1]
    owner, dot, last = name.rpartition(".")
    first = next(iter(kept), f"{owner}{dot}first_{last}")
    setters = (one for one in survey.sites if site.key(name) in map(one.key, one.writes))
    start = site.loops[-1] if site.loops else next(setters).node
    if own and start in site.source.parents and site.source.stands_alone(start):
        place = before if site.loops else after
        needs = [] if kept else [place(site.source, start, f"{first} = {name}\n")]
        splices = [*(site.replacing(one, first) for one in own), *needs]
        yield site.edit(splices, "compounds", 0.6, old=name)


def _at(site: Site, rate: str, formula: str) -> Iterator[Edit]:
    name = dotted(site.target or site.node) or ""
    holders = [one for one in site.scope.bound if re.search(roles.USUAL_NAMES[rate], one.lower())]
    holders = holders or site.scope.holding(rate)
    is_named = re.search(roles.USUAL_NAMES[rate], name.lower()) or name in holders
    is_set = bool(is_named) and site.scope.traced.count > 1
    # A faulty test may keep the student's own schedule from ever running.
    looped = ast.walk(site.loops[-1]) if site.loops else ()
    stored = {dotted(one) for one in looped if isinstance(getattr(one, "ctx", None), ast.Store)}
    stored.update(name for one in site.survey.sites if one.loop for name in one.writes)
    is_never_set = stored.isdisjoint(holders)
    if is_set and (spelt := _spelt(site, formula, name)):
        edit = site.change(site.node, f"{name} = {spelt[0]}", "schedule", 2.2, old=name)
        yield borrowing.together(edit, spelt[1])
    if is_set and (spelt := _spelt(site, _stepwise(formula), "", {rate: name})):
        edit = site.change(site.node, f"{name} = {spelt[0]}", "schedule", 1.6, old=name)
        yield from [borrowing.together(edit, spelt[1])] * (_stepwise(formula) != formula)
    if "reset" in site.calls and site.loop and is_never_set and site.source.stands_alone(site.node):
        for holder in holders[:1]:
            yield from _added(site, rate, formula, holder)


def _added(site: Site, rate: str, formula: str, holder: str) -> Iterator[Edit]:
    """A schedule that starts from the rate itself needs its first value, or a step-by-step form."""
    assert site.loop
    last = site.survey.at.get(site.loop.body[-1])
    stepwise = _stepwise(formula)
    if stepwise != formula and last and (spelt := _spelt(last, stepwise, "")):
        edit = added(last, f"{holder} = {spelt[0]}", "no-schedule", 0.8, old=holder)
        yield borrowing.together(edit, spelt[1])
    if spelt := _spelt(site, formula, holder):
        edit = added(site, f"{holder} = {spelt[0]}", "no-schedule", 0.9, old=holder)
        yield borrowing.together(edit, spelt[1])


def _stepwise(formula: str) -> str:
    return re.sub(r"\s*\*\*\s*(episode|step)\b", "", formula)


def _spelt(
    site: Site, formula: str, changing: str, known: Mapping[str, str] | None = None
) -> tuple[str, list[Splice]] | None:
    """None if the student has no name for one of its symbols, other than the one `changing`."""
    needs: list[Splice] = []
    spellings: dict[str, str | None] = {}
    for symbol in re.findall(r"\b[a-zA-Z_]\w*", formula):
        if symbol in _OF_MATH:
            module, needs = borrowing.module(site, "numpy" if borrowing.has_numpy(site) else "math")
            spellings[symbol] = f"{module}.{symbol}"
        elif symbol == "episode" and (counted := site.named(roles.EPISODE_FROM_ONE)):
            spellings[symbol] = f"({counted} - 1)"
        else:
            others = (one for one in site.scope.holding(symbol) if one != changing)
            spellings[symbol] = symbol if symbol in _BUILT_IN else next(others, None)
    spellings |= known or {}
    if not all(spellings.values()):
        return None
    return re.sub(r"\b[a-zA-Z_]\w*", lambda found: spellings[found[0]] or "", formula), needs
