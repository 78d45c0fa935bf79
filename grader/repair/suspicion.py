"""How far each statement is from what is going wrong: a crash, the loop, the update or a choice."""

import ast
from collections.abc import Callable, Sequence

from grader.repair import roles
from grader.repair.sites import LOOPS, Site, Survey, is_random, word
from grader.sandbox.hurdles import Aspect

_HOP = 0.5
"""What each step along the flow of data adds to an edit's cost."""
FAR = 3.0
_DISPLAY = {"print", "plot", "show", "render", "write", "flush", "info", "debug", "close"}


def stores(site: Site) -> bool:
    """Whether it writes an entry of a table, or adjusts a whole array."""
    target = site.target
    if isinstance(target, ast.Subscript):
        return True
    is_array = target is not None and site.kind(target).startswith(("array", "list of float"))
    return is_array and bool(site.reads & site.writes)


def chooses(site: Site) -> bool:
    """Whether it takes part in choosing an action."""
    if _learns(site):
        return False
    draws = any(map(is_random, site.parts)) or bool(site.calls & {"argmax", "argmin"})
    sets_action = any(site.family(name) == "action" for name in site.writes)
    return draws or "epsilon" in site.roles_read or (sets_action and "step" not in site.calls)


def updates(site: Site) -> bool:
    return _learns(site) or (stores(site) and "epsilon" not in site.roles_read)


def _learns(site: Site) -> bool:
    rates = {role for role in site.roles_read if type(site.survey.parameters.get(role)) is float}
    calculates = any(isinstance(node, ast.BinOp | ast.AugAssign) for node in site.nodes)
    return calculates and bool(rates - {"epsilon"} or roles.REWARD in site.roles_read)


def steers(site: Site) -> bool:
    """Whether it is part of the loop over episodes and steps."""
    if isinstance(site.node, (*LOOPS, ast.Break, ast.Continue)) or site.calls & {"step", "reset"}:
        return True
    if isinstance(site.node, ast.Return):
        return site.loop is not None
    families = {site.family(name) for name in site.reads | site.writes}
    return "flag" in families or any(site.family(name) == "state" for name in site.writes)


def _answers(site: Site) -> bool:
    """Whether it returns the answer, or ends a function that may be meant to."""
    is_last = site.function is not None and site.node is site.function.body[-1]
    is_outer = not any(
        site.function and site.function.name in one.calls for one in site.survey.sites
    )
    return (isinstance(site.node, ast.Return) or is_last) and is_outer


_SIGNS: dict[Aspect, dict[Callable[[Site], bool], float]] = {
    Aspect.CRASH: {steers: 1.5, updates: 1.5},
    Aspect.ENDLESS: {steers: 0, updates: 0.5, chooses: 1.0},
    Aspect.ANSWER: {_answers: 0, updates: 1.0},
    Aspect.EPISODES: {steers: 0},
    Aspect.UPDATE: {updates: 0, steers: 0.5, _answers: 0.7, chooses: 1.5},
    Aspect.CHOICE: {chooses: 0, _answers: 1.0, steers: 1.0},
}


def distances(
    survey: Survey, aspect: Aspect, crash: Sequence[tuple[str, int]] = ()
) -> dict[Site, float]:
    """For each statement, from 0 to `FAR`. `crash` is the traceback, outermost first."""
    signs = _SIGNS.get(aspect, {updates: 0, chooses: 0})
    found = {
        site: min((cost for sign, cost in signs.items() if sign(site)), default=FAR)
        for site in survey.sites
    }
    for depth, place in enumerate(reversed(crash)):
        for site in (one for one in survey.sites if _covers(one, *place)):
            found[site] = min(found[site], depth * _HOP)
    feeders = {site: _feeders(site, aspect) for site in found}
    for _ in range(3):
        for site, others in feeders.items():
            for other in others:
                found[other] = min(found[other], found[site] + _HOP)
    return {site: cost for site, cost in found.items() if not (_displays(site) and cost)}


def _covers(site: Site, file: str, line: int) -> bool:
    last = max((getattr(part, "end_lineno", 0) for part in site.parts), default=0)
    return site.source.name == file and site.node.lineno <= line <= last


def _displays(site: Site) -> bool:
    node = site.node
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or (isinstance(node, ast.Expr) and bool(site.calls & _DISPLAY))


def _feeders(site: Site, aspect: Aspect) -> list[Site]:
    """The statements that give it its values, or decide whether it runs."""
    survey, function = site.survey, site.function
    given = {one.arg for one in function.args.args} & site.reads - {"self"} if function else set()
    shared = {word(name) for name in site.reads if "." in name or name in given}

    def feeds(other: Site) -> bool:
        if aspect is Aspect.CHOICE and updates(other):
            return False
        if other.function is function or other.function is None:
            return bool(other.writes & site.reads) or other.node is site.source.parents[site.node]
        is_result = other.function.name in site.calls and isinstance(other.node, ast.Return)
        return is_result or any(word(name) in shared for name in other.writes)

    def calls_it(other: Site) -> bool:
        return function is not None and function.name in other.calls

    def builds_it(other: Site) -> bool:
        owner = site.source.parents[function] if function and function.name == "__init__" else None
        return getattr(owner, "name", None) in other.calls

    return [other for other in survey.sites if feeds(other) or calls_it(other) or builds_it(other)]
