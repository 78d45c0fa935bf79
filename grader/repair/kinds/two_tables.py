"""Small edits for Double Q-learning, where one table is used and both are needed."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program import borrowing
from grader.repair.program.edits import Edit, spliced
from grader.repair.program.sites import Site
from grader.repair.program.source import base_of, called, dotted, indices, variables
from grader.repair.program.tables import writes_entry
from grader.sandbox.hurdles import Aspect


def edits(site: Site) -> Iterator[Edit]:
    if "Q2" in site.survey.formula and site.survey.aspect is Aspect.UPDATE:
        yield from _wrong_table(site)
    for row in site.nodes if "Q2" in site.survey.formula else ():
        if isinstance(row, ast.Subscript) and isinstance(row.ctx, ast.Load):
            parent = site.source.parents[row]
            call = site.source.parents[parent] if isinstance(parent, ast.Attribute) else parent
            if site.survey.aspect is Aspect.CHOICE:
                yield from _acts_on_one(site, row)
            elif called(call) in ("max", "amax"):
                yield from _values_by_one(site, row, call)


def _wrong_table(site: Site) -> Iterator[Edit]:
    """One branch is often a copy of the other, with a name that was not changed."""
    updates = (one for one in site.survey.inside(site.function) if writes_entry(one))
    tables = {name for one in updates for name in one.writes}
    for node in site.variables if len(tables) == 2 and site.scope.traced.count > 1 else ():
        if dotted(node) in tables and not isinstance(site.node, ast.Return):
            (other,) = tables - {dotted(node)}
            yield site.change(node, other, "wrong-table", 1.0, new=other)


def _in_the_other_table(site: Site, row: ast.Subscript) -> Iterator[str]:
    """The two may have a name each, or be told apart by an index."""
    start = site.source.span(row)[0]
    for index in (one for one in indices(row) if isinstance(one, ast.BinOp)):
        yield spliced(
            site.source.of(row), [site.replacing(index, site.source.of(index.right))], start
        )
    for part in (one for one in variables(row) if not site.family(dotted(one))):
        peers = (one for one in site.scope.bound if site.kind_of(one) == site.kind(part))
        for name in (one for one in peers if one != dotted(part) and not site.family(one)):
            yield spliced(site.source.of(row), [site.replacing(part, name)], start)


def _values_by_one(site: Site, row: ast.Subscript, call: ast.AST) -> Iterator[Edit]:
    """One table should find the best action, and the other give its value."""
    own, (numpy, needs) = site.source.of(row), borrowing.module(site, "numpy")
    for other in _in_the_other_table(site, row):
        for valuing, choosing in ((other, own), (own, other)):
            edit = site.change(call, f"{valuing}[{numpy}.argmax({choosing})]", "one-table", 1.4)
            yield borrowing.together(replace(edit, is_written=True), needs)


def _acts_on_one(site: Site, row: ast.Subscript) -> Iterator[Edit]:
    own, is_list = site.source.of(row), "of list" in site.kind(base_of(row))
    for other in _in_the_other_table(site, row) if not site.target or dotted(site.target) else ():
        both = f"[x + y for x, y in zip({own}, {other})]" if is_list else f"{own} + {other}"
        yield site.change(row, both, "acts-on-one", 1.4)
