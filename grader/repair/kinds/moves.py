"""Edits that move a statement: past others, or into or out of a loop or a condition."""

import ast
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.repair.program.edits import Edit, Splice
from grader.repair.program.flow import names_in
from grader.repair.program.layout import after, before, lifted
from grader.repair.program.sites import EXITS, LOOPS, Site
from grader.repair.program.source import Source, dotted
from grader.repair.program.suspicion import chooses, learns, only_sets_a_rate, starts_afresh, stores
from grader.sandbox.hurdles import Aspect

_REACH = 8
"""A statement moves past at most so many others."""


class _Move(NamedTuple):
    place: Callable[[Source, ast.stmt, str], Splice]
    anchor: ast.stmt
    kind: str
    cost: float
    also: tuple[int, ...] = ()
    """Where else the student should look."""


def edits(site: Site) -> Iterator[Edit]:
    node, source = site.node, site.source
    block = source.block(node)
    if site.function is None or site.steps or not source.stands_alone(node):
        return
    removal, text = lifted(source, node)
    if len(block) == 1:
        return
    moved = "action" * (site.draws or "action" in map(site.family, site.writes))
    for move in (*_reordered(site, block), *_inwards(site, block), *_outwards(site, block)):
        if source.stands_alone(move.anchor):
            added = move.place(source, move.anchor, text)
            edit = site.edit([removal, added], move.kind, move.cost, moved=moved)
            line = move.anchor.lineno if move.place is before else move.anchor.end_lineno
            edit = replace(edit, blamed=(site.start, source.line_start(line or 1), *move.also))
            if move.kind == "too-early" and (leaving := _exit_of(node)):
                blamed = (*edit.blamed, source.span(leaving)[0])
                edit = replace(edit, blamed=blamed, facts={**edit.facts, "use": "leaves-early"})
            yield edit


def _exit_of(node: ast.stmt) -> ast.stmt | None:
    return node.body[-1] if isinstance(node, ast.If) and isinstance(node.body[-1], EXITS) else None


def _reordered(site: Site, block: list[ast.stmt]) -> Iterator[_Move]:
    survey, at = site.survey, block.index(site.node)
    is_copy = isinstance(site.node, ast.Assign) and not (
        site.calls - {"int", "copy"} or learns(site)
    )
    base = 1.2 if is_copy or _exit_of(site.node) or survey.has_crashed else 1.7
    if isinstance(site.node, EXITS):
        return
    new = survey.written_in(site.node) - set(site.scope.bound)
    crossed = (one for one in block[at + 1 :] if _interact(site, one))
    if _exit_of(site.node):  # It keeps all later lines from running, but only some of them matter.
        crossed = (one for one in crossed if one is block[-1] or _changes_more(site, one))
    for count, other in enumerate(itertools.islice(crossed, _REACH)):
        if isinstance(other, EXITS) or any(new & one.reads for one in survey.within(other)):
            break
        yield _Move(after, other, "too-early", base + 0.15 * count)
    needs = {name for one in survey.within(site.node) for name in one.reads}
    crossed = (one for one in block[:at][::-1][:_REACH] if _interact(site, one))
    for count, other in enumerate(crossed):
        there = survey.at.get(other)
        if not there or (needs & survey.written_in(other)) - set(there.scope.bound):
            break
        yield _Move(before, other, "too-late", base + 0.8 + 0.15 * count)


def _changes_more(site: Site, other: ast.stmt) -> bool:
    """Whether it does more than to work out a local name."""
    inside = site.survey.within(other)
    is_local = all(dotted(one.target or one.node) and "." not in min(one.writes) for one in inside)
    return not is_local or not inside or any(one.reads & one.writes for one in inside)


def _inwards(site: Site, block: list[ast.stmt]) -> Iterator[_Move]:
    survey, at = site.survey, block.index(site.node)
    later = (one for statement in block[at + 1 :] for one in survey.within(statement))
    for loop in later:
        if not isinstance(loop.node, LOOPS):
            continue
        changers = [one for one in survey.within(loop.node) if one.writes & site.writes]
        depth = len(loop.loops) - len(site.loops)
        if changers and site.writes and not isinstance(site.node, LOOPS):
            is_table = any(stores(one) and _outlasts_episodes(one, loop) for one in changers)
            is_deep = any(one.loop is not loop.node for one in changers)
            is_start = starts_afresh(site) or "reset" in site.calls or chooses(site)
            cost = (0.9 if is_start and is_deep else 1.7) + 0.5 * depth + 1.2 * is_table
            users = [one for one in survey.within(loop.node) if site.writes & one.reads]
            is_wasted = bool(users) and users[-1] in changers and users[-1].loop is loop.node
            cost += 2.0 * (is_wasted and site.writes.isdisjoint(_read_after(loop)))
            yield _Move(before, loop.node.body[0], "outside-loop", cost, (changers[0].start,))
        elif depth == 0 and (site.reads & survey.written_in(loop.node) or site.draws):
            yield _Move(before, loop.node.body[0], "outside-loop", 1.2)
    for other in block[:at][::-1][:3] if not isinstance(site.node, ast.Return) else ():
        own = (
            survey.written_in(other) - set(survey.at[other].scope.bound)
            if other in survey.at
            else set()
        )
        if isinstance(other, LOOPS):
            cost = 0.9 if site.reads & own or "rate" in map(site.family, site.writes) else 2.1
            yield _Move(after, other.body[-1], "outside-loop", cost)
        elif isinstance(other, ast.If):
            for body in filter(None, (other.body, other.orelse)):
                place = before if isinstance(body[-1], EXITS) else after
                yield _Move(place, body[-1], "misplaced", 2.1)


def _read_after(loop: Site) -> set[str]:
    inside = loop.survey.within(loop.node)
    later = (one for one in loop.survey.inside(loop.function) if one.start > inside[-1].start)
    return {name for one in later for name in one.reads}


def _outlasts_episodes(site: Site, loop: Site) -> bool:
    """Whether it stores what is learnt, or counted, over the whole of this loop."""
    is_learnt = "alpha" in site.roles_read or "lam" not in site.survey.parameters
    return is_learnt and not site.survey.is_planner and not loop.loops


def _outwards(site: Site, block: list[ast.stmt]) -> Iterator[_Move]:
    is_rate = "rate" in map(site.family, site.survey.written_in(site.node))
    is_rate |= only_sets_a_rate(site)
    for depth, parent in enumerate(site.around):
        if not isinstance(parent, ast.For | ast.While | ast.If):
            return
        is_loop, is_last = isinstance(parent, LOOPS), site.node is block[-1]
        kind = "inside-loop" if is_loop else "inside-condition"
        is_cut_short = is_loop and not depth and isinstance(site.node, ast.Return | ast.Break)
        is_bound = is_loop and bool(site.reads & names_in(getattr(parent, "target", site.node)))
        cost = 0.2 if is_cut_short else 0.7 if is_rate else 1.5 if is_last else 2.2
        yield _Move(
            after, parent, kind, cost + 0.4 * depth + is_bound * isinstance(parent, ast.For)
        )
        is_free = (site.reads - site.writes).isdisjoint(site.survey.written_in(parent))
        if site.writes and (is_free or chooses(site) or not is_loop):
            cost = 1.2 if _may_start_too_often(site) else 2.0
            is_return = site.writes <= site.reads and "gamma" in site.roles_read
            cost -= 1.2 * (is_return and site.survey.has_returns and not is_loop)
            yield _Move(before, parent, kind, cost + 0.4 * depth)
        if is_loop and depth:
            return


def _may_start_too_often(site: Site) -> bool:
    """A sum that is begun just before the loop that adds to it is where it belongs."""
    if "reset" in site.calls:
        return site.survey.aspect is Aspect.EPISODES or any(
            one.steps and one.loop is site.loop for one in site.survey.sites
        )
    changers = [
        one for one in site.survey.within(site.loop) if one.writes & site.writes and one is not site
    ]
    is_a_sum = bool(changers) and all(
        one.loop is not site.loop and not stores(one) for one in changers
    )
    return starts_afresh(site) and not is_a_sum


def _interact(site: Site, other: ast.stmt) -> bool:
    """Whether the order of the two statements could matter."""
    ours, theirs = site.survey.within(site.node), site.survey.within(other)
    own = site.survey.functions.keys()
    return not theirs or any(
        one.writes & (two.reads | two.writes)
        or one.reads & two.writes
        or isinstance(one.node, EXITS)
        or isinstance(two.node, EXITS)
        or (one.calls & own and (two.calls & own or any("." in name for name in two.writes)))
        or (two.calls & own and any("." in name for name in one.writes))
        for one in ours
        for two in theirs
    )
