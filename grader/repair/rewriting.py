"""The last resort: the student's updates give way to the algorithm's own, made after each step."""

import ast
from collections.abc import Iterator

from grader.repair import roles
from grader.repair.edits import Edit, Splice
from grader.repair.formulas import Formula
from grader.repair.layout import before
from grader.repair.sites import Site
from grader.repair.source import base_of, dotted, word
from grader.repair.survey import Survey
from grader.repair.suspicion import learns, stores
from grader.repair.tables import Table

_PLACES = 2


def edits(survey: Survey, formula: Formula) -> Iterator[Edit]:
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
