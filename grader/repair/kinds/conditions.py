"""Small edits to a condition."""

import ast
from collections.abc import Iterator

from grader.repair.program import borrowing, roles, vocabulary
from grader.repair.program.edits import Edit
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import ATOM, NOT, SUM, binding, called, dotted, word
from grader.sandbox.hurdles import Aspect

_UNIFORM = {"random", "rand", "random_sample"}


def edits(site: Site) -> Iterator[Edit]:
    of, inside = site.source.of, site.survey.inside(site.function)
    if site.value and any(site.writes & s.reads and "epsilon" in s.roles_read for s in inside):
        yield from _not_uniform(site, site.value)
    for node in (one for one in site.nodes if isinstance(one, ast.expr)):
        if isinstance(node, ast.BoolOp):
            yield from _without_one(site, node)
        elif isinstance(node, ast.Compare):
            yield from _compared(site, node)
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            yield site.change(node, of(node.operand), "negated", 1.9)
        elif isinstance(node, ast.IfExp):
            for kept in (node.body, node.orelse):
                yield site.change(node, of(kept), "extra-condition", 2.3, old=site.quote(node.test))
        elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
            is_endless = site.source.parents[node] is site.node and hasattr(site.node, "test")
            yield from [site.change(node, str(not node.value), "negated", 1.8)] * (not is_endless)
        yield from _tested(site, node)
        yield from _other_flag(site, node)


def _tested(site: Site, node: ast.expr) -> Iterator[Edit]:
    of, parent = site.source.of, site.source.parents[node]
    is_test = getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp)
    is_test |= isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)
    is_factor = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mult)
    is_factor |= called(parent) in ("float", "int")
    if (is_test or (is_factor and site.kind(node) == "bool")) and not isinstance(
        node, ast.Compare | ast.UnaryOp | ast.Constant
    ):
        yield site.change(node, f"not {of(node, NOT)}", "negated", 1.9)
    if is_test and site.kind(node) in ("int", "float", "NoneType"):
        yield site.change(node, f"{of(node)} is not None", "zero-is-false", 0.6)
    own = site.survey.functions.get(word(dotted(node) or ""))
    if is_test and own and not own.decorator_list and site.kind(node) in ("", "function"):
        yield site.change(node, f"{of(node)}()", "not-called", -1.0)
    if is_test and "truth value" in site.survey.error:
        for method in ("all", "any"):
            yield site.change(node, f"{of(node, ATOM)}.{method}()", "array-as-condition", 0.3)


def _other_flag(site: Site, node: ast.expr) -> Iterator[Edit]:
    name = dotted(node) or ""
    if site.family(name) == "flag" and isinstance(getattr(node, "ctx", None), ast.Load):
        for other in vocabulary.distinct(site, "flag"):
            is_part = roles.DONE not in site.scope.roles.get(other, ())
            if other not in site.reads and is_part:
                facts = vocabulary.wanted(site, other)
                cost = 2.4 if site.survey.aspect is Aspect.UPDATE else 1.1
                yield site.change(node, f"{name} or {other}", "missing-flag", cost, **facts)


def _without_one(site: Site, node: ast.BoolOp) -> Iterator[Edit]:
    symbol = " and " if isinstance(node.op, ast.And) else " or "
    for dropped in node.values:
        rest = (site.source.of(one, binding(node)) for one in node.values if one is not dropped)
        facts = vocabulary.meaning(site, dotted(dropped) or "") | {"old": site.quote(dropped)}
        cost = 0.9 if facts["role"] == roles.TRUNCATED else 1.5
        yield site.change(node, symbol.join(rest), "extra-condition", cost, **facts)


def _not_uniform(site: Site, coin: ast.expr) -> Iterator[Edit]:
    if isinstance(coin, ast.Call) and is_random(coin) and called(coin) not in _UNIFORM:
        owner = dotted(getattr(coin.func, "value", coin))
        text = f"{owner or borrowing.numpy_name(site) + '.random'}.random()"
        yield site.change(coin, text, "not-uniform", 2.5 if called(coin) == "uniform" else 0.6)


def _compared(site: Site, node: ast.Compare) -> Iterator[Edit]:
    for side in (node.left, *node.comparators):
        yield from _not_uniform(site, side)
        if binding(side) == SUM and not is_random(node) and site.survey.is_planner:
            yield site.change(side, f"abs({site.source.of(side)})", "absolute", 1.2)
