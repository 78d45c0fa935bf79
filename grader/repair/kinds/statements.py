"""Edits to whole statements: one is deleted, or put under another condition."""

import ast
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program import roles, vocabulary
from grader.repair.program.edits import Edit, Splice, splice
from grader.repair.program.flow import stored_in
from grader.repair.program.layout import lifted, one_indent
from grader.repair.program.sites import EXITS, Site
from grader.repair.program.source import dotted
from grader.repair.program.suspicion import learns, only_sets_a_rate, stores
from grader.sandbox.hurdles import Aspect

_DELETING = {
    "repeated": 0.2,
    "changes-reward": 0.3,
    "stops-early": 0.5,
    "changes-rate": 0.6,
    "second-update": 1.0,
}


def edits(site: Site) -> Iterator[Edit]:
    if site.source.stands_alone(site.node):
        yield from _deleted(site)
        yield from _unguarded(site)
        yield from _guarded(site)
        yield from _missing_else(site)
        yield from _unneeded_else(site)
    yield from _rewritten(site)


def _deleted(site: Site) -> Iterator[Edit]:
    node, source = site.node, site.source
    block, inside = source.block(node), site.survey.within(node)
    if getattr(node, "orelse", None) or any(one.steps for one in inside) or _defines(site):
        return
    writes = [(one, name) for one in inside for name in sorted(one.writes)]
    is_repeat = any(ast.dump(one) == ast.dump(node) for one in block[: block.index(node)])
    sets_rate = any(one.family(name) == "rate" for one, name in writes)
    sets_rate |= only_sets_a_rate(site)
    kind = "repeated" if is_repeat else "changes-rate" if sets_rate else "unneeded"
    kind = "stops-early" if _ends_training(site) else "changes-reward" if _shapes(site) else kind
    kind = "second-update" if kind == "unneeded" and _is_second_update(site) else kind
    cost = _DELETING.get(kind) or _cost_of_losing(site)
    facts = vocabulary.meaning(*writes[0]) if sets_rate and writes else {}
    facts |= {"use": "off-schedule"} if sets_rate and site.survey.schedules else {}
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
        edit = site.edit([whole], "extra-condition", cost)
        if node.orelse:  # The other branch is dropped, so the fault may be anywhere in it.
            dropped = node.orelse if body is node.body else node.body
            blamed = (*(source.span(one)[0] for one in dropped[::-1][:2]), site.start)
            edit = replace(edit, blamed=blamed, facts={"use": "faulty-branch"})
        yield edit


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
    if not (isinstance(above, ast.If) and not above.orelse and source.stands_alone(above)):
        return
    if site.writes & stored_in(above):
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
