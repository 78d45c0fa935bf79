"""Edits that write the algorithm's own update, in the student's names."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program import borrowing, roles
from grader.repair.program.edits import Edit, Splice
from grader.repair.program.flow import names_in
from grader.repair.program.formulas import Formula
from grader.repair.program.layout import added, before
from grader.repair.program.sites import Site
from grader.repair.program.source import SUM, base_of, dotted, word
from grader.repair.program.survey import Survey
from grader.repair.program.suspicion import learns, stores
from grader.repair.program.tables import Table, writes_entry

_PLACES = 2


def all_updates(survey: Survey, formula: Formula) -> Iterator[Edit]:
    """The last resort: the student's updates give way to one that is made after each step."""
    updates = [one for one in survey.sites if stores(one) and "alpha" in one.roles_read]
    updates = updates or [one for one in survey.sites if stores(one) and learns(one)]
    if not updates or not (table := _table(survey, updates[0], formula)):
        return
    name, source = word(dotted(base_of(table.entry)) or ""), updates[0].source
    old = [one for one in survey.sites if name in map(word, one.writes) and stores(one)]
    old = [one for one in old if one.scope.traced.count > 1 and (one in updates or one.reads)]
    if not old or any(one.source is not source or not source.stands_alone(one.node) for one in old):
        return
    removals = [_removal(_outermost(one)) for one in old]
    for site, line in list(_updates(survey, formula, table))[:_PLACES]:
        if site.source is source:
            splices = tuple(sorted({before(source, site.node, line), *removals}))
            blamed = tuple(one.start for one in old)
            yield Edit(source.name, splices, "rewritten", 0.0, blamed, is_written=True)


def _table(survey: Survey, update: Site, formula: Formula) -> Table | None:
    """An update may change the whole table at once, and then an entry is spelt elsewhere."""
    name = dotted(base_of(update.target or update.node))
    for site in (update, *survey.inside(update.function)):
        for node in site.nodes:
            if isinstance(node, ast.Subscript) and dotted(base_of(node)) == name:
                parts = {site.family(dotted(one)) for one in ast.walk(node)}
                if site is update or parts >= {"state", "action"}:
                    return Table(site, node, formula.has_actions)
    return None


def _updates(survey: Survey, formula: Formula, table: Table) -> Iterator[tuple[Site, str]]:
    """The statements that run at every step, where names for the whole step are at hand."""
    for site in survey.sites:
        is_each_step = site.scope.traced.count >= len(survey.trace.steps) - 1
        if is_each_step and site.named(roles.STATE) and site.source.stands_alone(site.node):
            pieces = {one.key: one.text for one in reversed(formula.spelt(site, table))}
            action = site.named(roles.ACTION) if formula.has_actions else None
            entry = table.stored_at(site, str(site.named(roles.STATE)), action)
            if entry and {"old", "change", "update"} <= pieces.keys():
                is_plain = entry == pieces["old"]
                new = f"+= {pieces['change']}" if is_plain else f"= {pieces['update']}"
                yield site, f"{entry} {new}\n"


def _outermost(site: Site) -> Site:
    """A loop or a condition goes with the update, if that is all that it holds."""
    parent = site.survey.at.get(site.around[0])
    is_alone = parent and getattr(parent.node, "body", None) == [site.node]
    is_plain = parent and not getattr(parent.node, "orelse", None)
    return _outermost(parent) if parent and is_alone and is_plain else site


def _removal(site: Site) -> Splice:
    source = site.source
    is_alone = len(source.block(site.node)) == 1
    text = f"{source.indent(site.node)}pass{source.newline}" * is_alone
    return Splice(*source.lines_span(site.node), text)


def last_update(site: Site, formula: Formula, table: Table) -> Iterator[Edit]:
    """The step that ends an episode is not learnt from."""
    is_idle = isinstance(site.node, ast.Pass | ast.Break | ast.Return)
    is_learnt = any(map(writes_entry, site.survey.within(site.around[0])))
    if is_idle and not is_learnt and site.scope.follows_termination:
        pieces = {one.key: one.text for one in reversed(formula.spelt(site, table))}
        if {"old", "change"} <= pieces.keys() and site.source.stands_alone(site.node):
            line, kind = f"{pieces['old']} += {pieces['change']}", "no-last-update"
            is_empty = isinstance(site.node, ast.Pass)
            edit = (
                site.change(site.node, line, kind, 0.5)
                if is_empty
                else added(site, line, kind, 1.9)
            )
            yield replace(edit, is_written=True)


def towards_target(site: Site) -> Iterator[Edit]:
    """Whatever the algorithm's target is, an entry moves towards it by alpha times the gap."""
    node, entry = site.node, site.target
    borrowed = borrowing.borrow(site, "alpha") if writes_entry(site) else None
    if not (borrowed and entry and isinstance(node, ast.Assign | ast.AugAssign)):
        return
    of, (alpha, needs) = site.source.of, borrowed
    for target in _targets(site, node.value, {alpha, of(entry)}):
        text = f"{of(entry)} += {alpha} * ({of(target, SUM)} - {of(entry)})"
        cost = 1.4 if site.is_idle(alpha) or not names_in(node.value) - {of(target)} else 2.6
        edit = site.change(node, text, "towards-target", cost, old=site.quote(entry))
        yield borrowing.together(replace(edit, is_written=True), needs)


def _targets(site: Site, node: ast.expr, others: set[str]) -> Iterator[ast.expr]:
    """The largest parts of an expression that use none of the `others`."""
    parts = (one for one in ast.walk(node) if isinstance(one, ast.expr))
    if others.isdisjoint(map(site.source.of, parts)):
        yield from () if isinstance(node, ast.Constant) else (node,)
    elif isinstance(node, ast.BinOp):
        yield from _targets(site, node.left, others)
        yield from _targets(site, node.right, others)
