"""Small edits to how visits are counted, and to the mean that is taken over them."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program.edits import Edit
from grader.repair.program.sites import Site
from grader.repair.program.source import PRODUCT, called, dotted


def edits(site: Site) -> Iterator[Edit]:
    yield from _never_counted_up(site)
    for node in site.nodes:
        yield from _plain_mean(site, node)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            yield from _other_divisors(site, node)
        elif isinstance(node, ast.Call) and called(node) in ("get", "setdefault"):
            for default in node.args[1:]:
                if isinstance(default, ast.Constant) and default.value != 0:
                    yield site.change(default, "0", "default", 0.8)


def _plain_mean(site: Site, node: ast.AST) -> Iterator[Edit]:
    """The actions' values are averaged, while the table of their probabilities is never read."""
    is_divided = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
    call = getattr(node, "left", node) if is_divided else node
    state = dotted(getattr(site.loop, "target", site.node))
    if state and isinstance(call, ast.Call) and called(call) == ("sum" if is_divided else "mean"):
        values = site.source.of(call.args[0] if call.args else getattr(call.func, "value", call))
        for name in filter(site.is_idle, site.scope.bound):
            if site.kind_of(name).count(" ") > 1:
                text = f"sum(p * value for p, value in zip({name}[{state}], {values}))"
                yield site.change(node, text, "equal-weights", 1.2, new=f"{name}[{state}]")


def _is_one(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value == 1


def _never_counted_up(site: Site) -> Iterator[Edit]:
    entry, of = site.target, site.source.of
    is_set = isinstance(site.node, ast.Assign) and _is_one(site.value)
    if is_set and isinstance(entry, ast.Subscript) and site.kind(entry.value).startswith("dict"):
        key = of(entry.slice)
        key = f"({key})" if isinstance(entry.slice, ast.Tuple) and key[0] != "(" else key
        text = f"{of(entry)} = {of(entry.value)}.get({key}, 0) + 1"
        yield site.change(site.node, text, "overwrites", 1.0, old=site.quote(entry))


def _other_divisors(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """Visits are counted, but the mean is taken with something else."""
    of, total = site.source.of, node.left
    for other in site.survey.inside(site.function):
        is_added = isinstance(other.node, ast.AugAssign) and isinstance(other.value, ast.Constant)
        is_added |= isinstance(other.value, ast.BinOp) and _is_one(other.value.right)
        is_count = is_added and not other.writes.isdisjoint(other.reads)
        if not (is_count and other.target and other.writes.isdisjoint(site.reads)):
            continue
        count = of(other.target)
        is_unused = not any(site.survey.flow.uses[other.key(name)] for name in other.writes)
        yield site.change(node.right, count, "name", 0.6 if is_unused else 1.6, new=count)
        if isinstance(total, ast.BinOp) and type(total.op) is ast.Add and not dotted(node.right):
            terms = [of(one, PRODUCT) for one in (total.left, total.right)]
            for old, new in (terms, terms[::-1]):
                edit = site.change(node, f"{old} + ({new} - {old}) / {count}", "not-the-mean", 1.2)
                yield replace(edit, is_written=True)
