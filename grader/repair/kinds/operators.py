"""Small edits that put another operator in place of one."""

import ast
import re
from collections.abc import Iterator

from grader.repair.program.borrowing import together
from grader.repair.program.edits import Edit, Splice
from grader.repair.program.flow import names_in
from grader.repair.program.layout import before
from grader.repair.program.sites import Site
from grader.repair.program.source import NOT, SUM, SYMBOLS, binding, called, dotted

_MEANT = {
    "+": {"-": 1.9, "*": 2.7},
    "-": {"+": 1.8, "*": 3.0},
    "*": {"+": 2.7, "/": 3.0, "**": 2.8, "@": 3.6},
    "/": {"*": 2.3, "//": 3.0},
    "//": {"/": 1.0},
    "**": {"*": 2.2},
    "^": {"**": 0.2},
    "@": {"*": 2.5},
    "%": {"//": 2.2},
    "and": {"or": 1.3},
    "or": {"and": 2.0},
    "<": {">": 1.2, "<=": 1.7, ">=": 2.8},
    ">": {"<": 1.2, ">=": 1.6, "<=": 2.8},
    "<=": {">": 1.3, "<": 1.7, ">=": 2.6},
    ">=": {"<": 1.3, ">": 1.7, "<=": 2.6},
    "==": {"!=": 1.7, ">=": 2.2},
    "!=": {"==": 1.6},
    "in": {"not in": 1.4},
    "not in": {"in": 1.5},
    "is": {"==": 1.6, "is not": 1.8},
    "is not": {"is": 1.8, "!=": 1.8},
    "=": {"+=": 1.6, "*=": 3.0},
    "+=": {"=": 2.0, "-=": 2.6},
    "-=": {"+=": 1.0, "*=": 1.8},
    "*=": {"+=": 2.4, "=": 2.8, "-=": 2.6},
    "/=": {"*=": 2.0},
}
"""For each operator, the others that may have been meant, with the cost of the edit."""


def edits(site: Site) -> Iterator[Edit]:
    yield from _assignment(site)
    for node in site.nodes:
        if isinstance(node, ast.BinOp):
            yield from _others(site, node, node.left, node.right, node.op, "operator")
        elif isinstance(node, ast.BoolOp):
            yield from _others(site, node, node.values[0], node.values[1], node.op, "operator")
        elif isinstance(node, ast.Compare) and len(node.ops) == 1:
            right, operator = node.comparators[0], node.ops[0]
            yield from _others(site, node, node.left, right, operator, "comparison")


def _others(
    site: Site, node: ast.AST, left: ast.AST, right: ast.AST, operator: object, kind: str
) -> Iterator[Edit]:
    symbol = SYMBOLS.get(type(operator), "") + "=" * (kind == "assignment")
    start, end = site.source.span(left)[1], site.source.span(right)[0]
    if found := re.search(re.escape(symbol).replace(r"\ ", r"\s+"), site.source.text[start:end]):
        for other, cost in _MEANT.get(symbol, {}).items():
            one = Splice(start + found.start(), start + found.end(), other)
            is_factor = (symbol, other) == ("+", "*") and _is_discount(site, left, right)
            cost = 1.0 if is_factor else cost
            facts = {"old": site.quote(node), "symbol": symbol, "meant": other}
            yield Edit(site.source.name, (one,), kind, cost, (one.start,), facts)


def _is_discount(site: Site, left: ast.AST, right: ast.AST) -> bool:
    """Whether gamma stands alone on one side of the operator."""
    last = getattr(left, "right", left) if binding(left) == SUM else left
    return any("gamma" in site.scope.roles.get(dotted(one) or "", ()) for one in (last, right))


def _assignment(site: Site) -> Iterator[Edit]:
    target, value, of = site.target, site.value, site.source.of
    if target is None or value is None or site.family(dotted(target)) not in (None, "rate"):
        return
    yield from _flag_overwritten(site, target, value)
    is_number = site.kind(target).startswith(("float", "int", "array"))
    if not (
        isinstance(target, ast.Subscript) or (is_number and dotted(target) in site.scope.bound)
    ):
        return
    if isinstance(value, ast.Constant) and not value.value:
        return  # Adding 0 would only switch the statement off.
    operator, is_lost = getattr(site.node, "op", None), _is_overwritten(site, target)
    is_total = site.family(dotted(value)) == "reward" and dotted(target) is not None
    holds_old = _holds_old_value(site, value)
    is_a_change = "abs" in site.calls or _is_tested_after_the_loop(site)
    extra = {
        "+=": -1.1 * (is_lost and not is_a_change) + 1.4 * holds_old,
        "=": 1.5 if isinstance(value, ast.Constant) or is_total else -1.0 * holds_old,
        "*=": 1.4 if dotted(target) in names_in(value) else -2.2 * _starts_at_one(site),
    }
    for edit in _others(site, target, target, value, operator, "assignment"):
        yield edit.costing(extra.get(edit.facts["meant"], 0.0))
    if dotted(target) and called(value) != "max" and (is_lost or "abs" in site.calls):
        text = f"{of(target)} = max({of(target)}, {of(value)})"
        cost = 0.5 if is_a_change or "fabs" in site.calls else 1.8
        yield site.change(site.node, text, "keeps-last", cost, old=site.quote(target))


def _is_tested_after_the_loop(site: Site) -> bool:
    """Whether all that uses its target is a test, as with a planner's largest change."""
    readers = [one for one in site.survey.inside(site.function) if site.writes & one.reads]
    tests = (
        isinstance(one.node, ast.If | ast.While) and one.loop is not site.loop for one in readers
    )
    return site.survey.is_planner and bool(readers) and all(tests)


def _flag_overwritten(site: Site, flag: ast.expr, value: ast.expr) -> Iterator[Edit]:
    """A flag that should hold for all the rounds of a loop, or for any, is set by each anew."""
    is_flag = site.kind(flag) == "bool" and not isinstance(value, ast.Constant)
    if is_flag and site.loop and _is_overwritten(site, flag):
        name = site.source.of(flag)
        earlier = (one for one in site.source.block(site.loop) if one.lineno < site.loop.lineno)
        is_started = any(name in site.survey.written_in(one) for one in earlier)
        for word, start in (("and", True), ("or", False)):
            first = [] if is_started else [before(site.source, site.loop, f"{name} = {start}\n")]
            text = f"{name} {word} {site.source.of(value, NOT)}"
            edit = site.change(value, text, "last-decides", 0.8, old=name)
            yield together(edit, first)


def _starts_at_one(site: Site) -> bool:
    """Whether its target is set to 1 before the loop, as a running product is."""
    for other in site.survey.inside(site.function) if site.loop else ():
        if other.target and other.value and other.loop is not site.loop:
            sides = (getattr(one, "elts", [one]) for one in (other.target, other.value))
            for name, value in zip(*sides, strict=False):
                if dotted(name) in site.writes and getattr(value, "value", None) == 1:
                    return True
    return False


def _holds_old_value(site: Site, value: ast.expr) -> bool:
    """Whether the right-hand side is the new value, and not only the change."""
    if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add):
        old = getattr(value.left, "right", value.left)
        return not isinstance(old, ast.BinOp) and site.family(dotted(old)) != "reward"
    return called(value) in site.survey.functions


def _is_overwritten(site: Site, target: ast.expr) -> bool:
    """Whether a loop writes the same place again and again, and never looks at it."""
    loop = site.loop
    if not isinstance(loop, ast.For) or isinstance(site.node, ast.AugAssign):
        return False
    others = (one for one in site.survey.within(loop) if one is not site)
    is_read = any(site.writes & one.reads for one in others)
    return not is_read and site.survey.written_in(loop).isdisjoint(names_in(target) - site.writes)
