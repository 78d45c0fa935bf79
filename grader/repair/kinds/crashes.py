"""Small edits that the words of an exception point to."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program import borrowing, roles, vocabulary
from grader.repair.program.edits import Edit
from grader.repair.program.flow import names_in
from grader.repair.program.sites import Site
from grader.repair.program.source import ATOM, called, dotted
from grader.sandbox.hurdles import Aspect

_OF_SHAPES = ("broadcast", "mismatch", "not aligned")


def edits(site: Site) -> Iterator[Edit]:
    error, of = site.survey.error, site.source.of
    if error.startswith("KeyError"):
        yield from _defaults(site)
        yield from _never_stored(site)
    if error.startswith("IndexError") or site.survey.aspect is Aspect.ANSWER:
        yield from _fixed_size(site)
    if site.survey.aspect is Aspect.ANSWER and isinstance(site.node, ast.Return):
        for item in getattr(site.value, "elts", ()):
            yield site.change(site.value or item, of(item), "returns-more", 0.6)
    for node in site.nodes:
        if isinstance(node, ast.Subscript) and site.kind(node.value) == "function":
            text = f"{of(node.value)}({of(node.slice)})"
            yield site.change(node, text, "not-a-table", 0.1, old=of(node.value))
        elif isinstance(node, ast.Call) and "not callable" in error and node.args:
            if site.kind(node.func).startswith(("array", "list", "dict")):
                text = f"{of(node.func)}[{', '.join(map(of, node.args))}]"
                yield site.change(node, text, "not-a-function", 0.1, old=of(node.func))
        elif isinstance(node, ast.Call) and called(node) == "sample" and "Sample larger" in error:
            owner, (items, count) = of(node.func).removesuffix("sample"), map(of, node.args)
            yield site.change(node, f"{owner}choices({items}, k={count})", "too-few-items", 0.1)
        if any(word in error for word in _OF_SHAPES):
            yield from _unequal_lengths(site, node)


def _defaults(site: Site) -> Iterator[Edit]:
    """A missing key gets what the student stores under a new key elsewhere, or else zeros."""
    value, of = site.value, site.source.of
    if not (value and of(value) in ("{}", "dict()")):
        return
    size = site.named(roles.N_ACTIONS)
    stored = (
        f"lambda: {one.source.of(one.value)}"
        for one in site.survey.sites
        if isinstance(one.node, ast.Assign) and isinstance(one.target, ast.Subscript)
        if one.value and dotted(one.target.value) in site.writes
        if names_in(one.value) <= {*site.scope.kinds}
    )
    lines = (line for file, line in site.survey.crash[-1:] if file == site.source.name)
    crashed = list(map(site.source.line_start, lines))
    needs = [borrowing.importing(site, "from collections import defaultdict")]
    for maker in [*stored, "float", "list", *[f"lambda: [0.0] * {size}"] * bool(size)]:
        edit = site.change(value, f"defaultdict({maker})", "no-default", 0.5)
        edit = replace(edit, blamed=(*edit.blamed, *crashed))
        yield borrowing.together(edit, needs * ("import defaultdict" not in site.source.text))


def _never_stored(site: Site) -> Iterator[Edit]:
    """A key is drawn at random from more than those that the dict has."""
    drawn = dotted(site.target or site.node)
    if not (drawn and site.draws and site.value):
        return
    module, needs = borrowing.module(site, "random")
    draw = f"{module}.choice"
    if isinstance(site.value, ast.Call) and dotted(site.value.func) == "choice":
        draw, needs = "choice", []
    for other in (one for one in site.survey.inside(site.function) if one.start > site.start):
        for entry in (one for one in other.nodes if isinstance(one, ast.Subscript)):
            keys = [other.source.of(one) for one in getattr(entry.slice, "elts", [entry.slice])]
            table = other.source.of(entry.value)
            if keys[-1] == drawn and names_in(entry.value) <= {*site.scope.bound}:
                among = f"[key[1] for key in {table} if key[0] == {keys[0]}]"
                text = f"{draw}({among if len(keys) > 1 else f'list({table})'})"
                edit = site.change(site.value, text, "never-stored", 0.4, new=table)
                yield borrowing.together(edit, needs)


def _fixed_size(site: Site) -> Iterator[Edit]:
    """The table's size is worked out from numbers that suit only one world."""
    value = site.value
    is_whole = site.target is not None and site.kind(site.target) == "int"
    if value and is_whole and not site.loop and site.scope.traced.count == 1 and site.function:
        for name in vocabulary.distinct(site, "size"):
            if name not in site.reads and "size" not in map(site.family, site.reads):
                yield site.change(value, name, "name", 0.9, **vocabulary.wanted(site, name))


def _unequal_lengths(site: Site, node: ast.AST) -> Iterator[Edit]:
    """Near the end of an episode there are fewer rewards than powers of gamma."""
    pair = [node.left, node.right] if isinstance(node, ast.BinOp) else getattr(node, "args", [])
    of, is_product = site.source.of, isinstance(node, ast.BinOp) or called(node) == "dot"
    for whole, other in (pair, pair[::-1]) if is_product and len(pair) == 2 else ():
        listed = whole.value if isinstance(whole, ast.Subscript) else whole
        if site.kind(listed).startswith(("array", "list")) and not site.family(dotted(other)):
            text = f"{of(listed, ATOM)}[:len({of(other)})]"
            yield site.change(whole, text, "other-length", 0.5, other=site.quote(other))
