"""Writes the task's schedule for epsilon or alpha in the student's names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from grader.repair import borrowing, roles
from grader.repair.edits import Edit, Splice
from grader.repair.layout import added
from grader.repair.sites import Site
from grader.repair.source import dotted
from grader.repair.survey import Survey

_BUILT_IN = ("max", "min", "abs", "if", "else")
_OF_MATH = ("exp", "sqrt", "log", "floor")


def edits(survey: Survey, formulas: Mapping[str, str]) -> Iterator[Edit]:
    for rate, formula in formulas.items():
        for site in survey.sites if survey.is_wanted(rate) and formula != "free" else ():
            yield from (replace(edit, is_written=True) for edit in _at(site, rate, formula))


def _at(site: Site, rate: str, formula: str) -> Iterator[Edit]:
    name = dotted(site.target or site.node) or ""
    holders = [one for one in site.scope.bound if re.search(roles.USUAL_NAMES[rate], one.lower())]
    is_set = bool(re.search(roles.USUAL_NAMES[rate], name.lower())) and site.scope.traced.count > 1
    is_never_set = not any(set(holders) & one.writes for one in site.survey.sites if one.loop)
    if is_set and (spelt := _spelt(site, formula, name)):
        edit = site.change(site.node, f"{name} = {spelt[0]}", "schedule", 2.2, old=name)
        yield borrowing.together(edit, spelt[1])
    if "reset" in site.calls and site.loop and is_never_set and site.source.stands_alone(site.node):
        for holder in holders[:1]:
            yield from _added(site, rate, formula, holder)


def _added(site: Site, rate: str, formula: str, holder: str) -> Iterator[Edit]:
    """A schedule that starts from the rate itself needs its first value, or a step-by-step form."""
    assert site.loop
    last = site.survey.at.get(site.loop.body[-1])
    stepwise = re.sub(r"\s*\*\*\s*episode\b", "", formula)
    if stepwise != formula and last and (spelt := _spelt(last, stepwise, "")):
        edit = added(last, f"{holder} = {spelt[0]}", "no-schedule", 0.8, old=holder)
        yield borrowing.together(edit, spelt[1])
    if spelt := _spelt(site, formula, holder):
        edit = added(site, f"{holder} = {spelt[0]}", "no-schedule", 0.9, old=holder)
        yield borrowing.together(edit, spelt[1])


def _spelt(site: Site, formula: str, changing: str) -> tuple[str, list[Splice]] | None:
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
    if not all(spellings.values()):
        return None
    return re.sub(r"\b[a-zA-Z_]\w*", lambda found: spellings[found[0]] or "", formula), needs
