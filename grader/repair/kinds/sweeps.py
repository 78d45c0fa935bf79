"""Edits for a planner that stops after one sweep, or after one outcome."""

import ast
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program.edits import Edit, splice
from grader.repair.program.layout import one_indent
from grader.repair.program.sites import Site
from grader.repair.program.suspicion import chooses, stores

_TOLERANCE = "1e-6"


def edits(site: Site) -> Iterator[Edit]:
    if site.survey.is_planner and site.source.stands_alone(site.node):
        yield from _always_stops(site)
        yield from _never_repeated(site)
        yield from _first_outcome(site)


def _tolerance(site: Site) -> str:
    rates = (name for name in site.names_of("rate") if "gamma" not in site.scope.roles[name])
    return next(rates, _TOLERANCE)


def _rewritten(site: Site, text: str, cost: float) -> Edit:
    source = site.source
    lines = textwrap.indent(text, source.indent(site.node))
    edit = site.edit([splice(source, *source.lines_span(site.node), lines)], "one-sweep", cost)
    return replace(edit, is_written=True)


def _own_lines(site: Site) -> str:
    text = textwrap.dedent(site.source.text[slice(*site.source.lines_span(site.node))])
    return textwrap.indent(text.rstrip() + "\n", one_indent(site.source, site.node))


def _always_stops(site: Site) -> Iterator[Edit]:
    """The largest change is worked out, but the loop ends whatever it is."""
    if isinstance(site.node, ast.Break | ast.Return) and site.around[0] is site.loop:
        measures = (one for one in site.survey.within(site.loop) if "abs" in one.calls)
        for name in dict.fromkeys(name for one in measures for name in sorted(one.writes)):
            yield _rewritten(site, f"if {name} < {_tolerance(site)}:\n{_own_lines(site)}", 0.3)


def _never_repeated(site: Site) -> Iterator[Edit]:
    """A policy is evaluated by a single pass over the states."""
    inside, unit = site.survey.within(site.node), one_indent(site.source, site.node)
    is_settled = any("abs" in one.calls for one in site.survey.within(site.loop or site.function))
    if not isinstance(site.node, ast.For) or is_settled or isinstance(site.loop, ast.For):
        return
    tables = {name for one in inside if stores(one) and not chooses(one) for name in one.writes}
    for table in sorted(tables.intersection(site.scope.bound) - {"previous"}):
        keys = table if site.kind_of(table).startswith("dict") else f"range(len({table}))"
        change = f"max(abs({table}[key] - previous[key]) for key in {keys})"
        text = (
            f"while True:\n{unit}previous = {table}.copy()\n{_own_lines(site)}"
            f"{unit}if {change} < {_tolerance(site)}:\n{unit * 2}break\n"
        )
        yield _rewritten(site, text, 1.3)


def _first_outcome(site: Site) -> Iterator[Edit]:
    """One outcome of an action is unpacked, and what uses it should be repeated for each."""
    source, value, block = site.source, site.value, site.source.block(site.node)
    is_first = isinstance(value, ast.Subscript) and source.of(value.slice) == "0"
    later = (site.survey.at.get(one) for one in block[block.index(site.node) + 1 :])
    users = [one for one in later if one and one.reads & site.writes]
    if (
        is_first
        and isinstance(value, ast.Subscript)
        and isinstance(site.target, ast.Tuple)
        and users
    ):
        start, end = source.lines_span(site.node)[1], source.lines_span(users[-1].node)[1]
        body = textwrap.indent(source.text[start:end], one_indent(source, site.node))
        header = site.replacing(
            site.node, f"for {source.of(site.target)} in {source.of(value.value)}:"
        )
        edit = site.edit([header, splice(source, start, end, body)], "first-outcome", 0.5)
        yield replace(edit, has_evidence=True)
