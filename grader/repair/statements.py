"""Edits to whole statements: one is deleted, moved, or put under another condition."""

import ast
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.repair import names, roles
from grader.repair.edits import Edit, Splice, splice
from grader.repair.flow import names_in
from grader.repair.layout import after, before, lifted, one_indent
from grader.repair.sites import EXITS, LOOPS, Site
from grader.repair.source import Source, base_of, called, dotted
from grader.repair.suspicion import chooses, learns, stores
from grader.sandbox.hurdles import Aspect

_REACH = 8
"""A statement moves past at most so many others."""
_DELETING = {
    "repeated": 0.2,
    "changes-reward": 0.3,
    "stops-early": 0.5,
    "changes-rate": 0.6,
    "second-update": 1.0,
}
_EMPTY = {"zeros", "zeros_like", "defaultdict", "set", "dict", "list", "deque", "Counter", "float"}


class _Move(NamedTuple):
    place: Callable[[Source, ast.stmt, str], Splice]
    anchor: ast.stmt
    kind: str
    cost: float


def edits(site: Site) -> Iterator[Edit]:
    if site.source.stands_alone(site.node):
        yield from _deleted(site)
        yield from _moved(site)
        yield from _unguarded(site)
        yield from _guarded(site)
        yield from _missing_else(site)
        yield from _unneeded_else(site)
    yield from _rewritten(site)


def starts_afresh(site: Site) -> bool:
    """Whether it gives names their first values: a number, a flag or an empty container."""
    if not isinstance(site.node, ast.Assign | ast.AnnAssign) or not site.value:
        return False
    plain = (ast.Constant, ast.UnaryOp, ast.List, ast.Dict, ast.ListComp, ast.DictComp)
    values = getattr(site.value, "elts", None) or [site.value]
    is_plain = all(isinstance(one, plain) or called(one) in _EMPTY for one in values)
    return is_plain and not isinstance(site.target, ast.Subscript)


def _deleted(site: Site) -> Iterator[Edit]:
    node, source = site.node, site.source
    block, inside = source.block(node), site.survey.within(node)
    if getattr(node, "orelse", None) or any(one.steps for one in inside) or _defines(site):
        return
    writes = [(one, name) for one in inside for name in sorted(one.writes)]
    is_repeat = any(ast.dump(one) == ast.dump(node) for one in block[: block.index(node)])
    sets_rate = any(one.family(name) == "rate" for one, name in writes)
    kind = "repeated" if is_repeat else "changes-rate" if sets_rate else "unneeded"
    kind = "stops-early" if _ends_training(site) else "changes-reward" if _shapes(site) else kind
    kind = "second-update" if kind == "unneeded" and _is_second_update(site) else kind
    cost = _DELETING.get(kind) or _cost_of_losing(site)
    facts = names.meaning(*writes[0]) if sets_rate else {}
    text = "" if len(block) > 1 else f"{source.indent(node)}pass{source.newline}"
    edit = site.edit([Splice(*source.lines_span(node), text)], kind, cost + bool(text), **facts)
    yield replace(
        edit,
        blamed=tuple(one.start for one in inside[:2][:: 1 if kind == "unneeded" else -1]),
        has_evidence=is_repeat or kind == "changes-reward",
    )


def _ends_training(site: Site) -> bool:
    """Whether it leaves the loop over episodes, before all that were asked for have been run."""
    is_exit = isinstance(site.node, ast.If) and isinstance(site.node.body[-1], ast.Break)
    header = site.survey.at.get(site.loop or site.node)
    is_early = site.survey.aspect is Aspect.EPISODES and "episodes" not in site.roles_read
    return bool(is_exit and is_early and header and "episodes" in header.roles_read)


def _shapes(site: Site) -> bool:
    """Whether all that it does is to change the reward that a step gave."""
    inside = [one for one in site.survey.within(site.node) if one.writes]
    changes = (
        one.family(name) == "reward" and name in one.scope.bound and not one.steps
        for one in inside
        for name in one.writes
    )
    is_own = any(one.steps and one.writes & inside[0].writes for one in site.survey.sites if inside)
    return is_own and all(changes) and site.survey.aspect is Aspect.UPDATE


def _is_second_update(site: Site) -> bool:
    peers = (site.survey.at.get(one) for one in site.source.block(site.node))
    others = (one for one in peers if one and one is not site)
    return _changes_the_table(site) and any(map(_changes_the_table, others))


def _cost_of_losing(site: Site) -> float:
    """Less for a line that overwrites what it was handed."""
    is_handed = not site.loop and any(
        name in site.scope.bound and "." not in name for name in site.writes
    )
    is_exit = isinstance(site.node, ast.Break | ast.Continue | ast.If)
    return (
        0.9
        if is_handed and not site.reads & site.writes
        else 1.8
        if is_exit or site.writes
        else 2.6
    )


def _changes_the_table(site: Site) -> bool:
    own = (site.survey.functions.get(name) for name in site.calls)
    inside = (one for function in filter(None, own) for one in site.survey.inside(function))
    return any(stores(one) and learns(one) for one in (site, *inside))


def _defines(site: Site) -> bool:
    """Whether it gives a name the first value that the name has."""
    inside = site.survey.within(site.node)
    new = (name for one in inside for name in one.writes if name not in site.scope.bound)
    later = (one for one in site.survey.sites if one not in inside)
    return not {site.key(name) for name in new}.isdisjoint(
        one.key(name) for one in later for name in one.reads
    )


def _moved(site: Site) -> Iterator[Edit]:
    node, source = site.node, site.source
    block = source.block(node)
    if site.function is None or site.steps:
        return
    removal, text = lifted(source, node)
    if len(block) == 1:
        return
    for move in (*_reordered(site, block), *_inwards(site, block), *_outwards(site, block)):
        if source.stands_alone(move.anchor):
            added = move.place(source, move.anchor, text)
            edit = site.edit([removal, added], move.kind, move.cost)
            line = move.anchor.lineno if move.place is before else move.anchor.end_lineno
            yield replace(edit, blamed=(site.start, source.line_start(line or 1)))


def _reordered(site: Site, block: list[ast.stmt]) -> Iterator[_Move]:
    survey, at = site.survey, block.index(site.node)
    is_copy = isinstance(site.node, ast.Assign) and not (
        site.calls - {"int", "copy"} or learns(site)
    )
    is_exit = isinstance(site.node, ast.If) and isinstance(site.node.body[-1], EXITS)
    base = 1.2 if is_copy or is_exit or survey.has_crashed else 1.7
    if isinstance(site.node, EXITS):
        return
    new = survey.written_in(site.node) - set(site.scope.bound)
    crossed = (one for one in block[at + 1 :][:_REACH] if _interact(site, one))
    for count, other in enumerate(crossed):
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
            is_start = starts_afresh(site) or "reset" in site.calls
            cost = (0.9 if is_start and is_deep else 1.7) + 0.5 * depth + 1.2 * is_table
            users = [one for one in survey.within(loop.node) if site.writes & one.reads]
            is_wasted = bool(users) and users[-1] in changers and users[-1].loop is loop.node
            cost += 2.0 * (is_wasted and site.writes.isdisjoint(_read_after(loop)))
            yield _Move(before, loop.node.body[0], "outside-loop", cost)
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
            cost = 1.2 if starts_afresh(site) or "reset" in site.calls else 2.0
            yield _Move(before, parent, kind, cost + 0.4 * depth)
        if is_loop and depth:
            return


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


def _unguarded(site: Site) -> Iterator[Edit]:
    """What an `if` guards should always run."""
    node, source = site.node, site.source
    if not isinstance(node, ast.If) or not all(map(source.stands_alone, node.body + node.orelse)):
        return
    for body in filter(None, (node.body, node.orelse)):
        text = "".join(lifted(source, one)[1] for one in body)
        whole = splice(source, *source.lines_span(node), textwrap.indent(text, source.indent(node)))
        cost = 2.6 if node.orelse or isinstance(body[-1], EXITS) else 1.6
        cost -= 0.7 * (not node.orelse and len(source.block(node)) == 1)
        yield site.edit([whole], "extra-condition", cost)


def _guarded(site: Site) -> Iterator[Edit]:
    """A value is added even after the episode has terminated, or an exit is always taken."""
    node, source = site.node, site.source
    flag = site.named(roles.TERMINATED)
    if flag and isinstance(node, ast.AugAssign) and "gamma" in site.roles_read and not stores(site):
        text = f"if not {flag}:\n" + textwrap.indent(
            lifted(source, node)[1], one_indent(source, node)
        )
        whole = splice(source, *source.lines_span(node), textwrap.indent(text, source.indent(node)))
        yield site.edit([whole], "past-the-end", 2.0, old=site.quote(node.value))


def _missing_else(site: Site) -> Iterator[Edit]:
    """A statement overwrites what the `if` above it has just done."""
    node, source = site.node, site.source
    block = source.block(node)
    above = block[block.index(node) - 1] if node is not block[0] else None
    if isinstance(above, ast.If) and not above.orelse and source.stands_alone(above):
        stored = (one for one in ast.walk(above) if isinstance(getattr(one, "ctx", 0), ast.Store))
        if site.writes & {dotted(base_of(one)) for one in stored}:
            text = textwrap.indent(lifted(source, node)[1], one_indent(source, node))
            lines = textwrap.indent(f"else:\n{text}", source.indent(node))
            removal = lifted(source, node)[0]
            edit = splice(source, removal.start, removal.end, lines)
            yield site.edit([edit], "missing-else", 1.5 if site.reads & site.writes else 0.5)


def _unneeded_else(site: Site) -> Iterator[Edit]:
    """An `else` takes back what the `if` has noted in an earlier round."""
    owner = site.survey.at.get(site.around[0])
    if owner and site.loop and getattr(owner.node, "orelse", None) == [site.node]:
        assert isinstance(owner.node, ast.If)
        span = site.source.lines_span
        lines = Splice(span(owner.node.body[-1])[1], span(site.node)[1], "")
        is_flag = site.target is not None and site.kind(site.target) == "bool"
        kind, cost = ("last-decides", 0.8) if is_flag else ("unneeded", 2.4)
        old = site.target if site.target and is_flag else site.node
        yield site.edit([lines], kind, cost, old=site.quote(old))


def _rewritten(site: Site) -> Iterator[Edit]:
    node, target, value, of = site.node, site.target, site.value, site.source.of
    if isinstance(node, ast.Break | ast.Continue):
        is_break = isinstance(node, ast.Break)
        is_usual = is_break and not isinstance(site.loop, ast.For)
        if is_break and site.loop and site.around[0] is site.loop.body[-1]:
            return  # There, `continue` would do nothing.
        yield site.change(
            node, "continue" if is_break else "break", "wrong-exit", 1.2 + 2 * is_usual
        )
    is_copy = isinstance(node, ast.Assign) and dotted(target or node) in site.scope.bound
    if is_copy and target and value and site.kind(value) == site.kind(target):
        yield site.change(node, f"{of(value)} = {of(target)}", "backwards", 1.8)
