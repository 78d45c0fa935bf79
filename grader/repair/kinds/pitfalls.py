"""Small edits for the ways in which Python and numpy surprise a beginner."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program import borrowing
from grader.repair.program.edits import Edit, Splice
from grader.repair.program.layout import before
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import ATOM, NOT, PRODUCT, SYMBOLS, base_of, called, dotted
from grader.sandbox.hurdles import Aspect

_COST = 0.4
_IN_PLACE = {"reverse": "{}[::-1]", "sort": "sorted({})"}
_POSITIONS = {"where": "{}[0]", "nonzero": "{}[0]", "argwhere": "{}.flatten()"}


def edits(site: Site) -> Iterator[Edit]:
    for node in site.nodes:
        if isinstance(node, ast.Call):
            yield from _wrong_kind_of_result(site, node)
            yield from _best_key(site, node)
            yield from _random_choice(site, node)
            yield from _random_position(site, node)
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert):
            text = f"not {site.source.of(node.operand, NOT)}"
            yield from [site.change(node, text, "tilde", 0.1)] * (site.kind(node.operand) == "bool")
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            yield from _lists_added(site, node)
        elif isinstance(node, ast.Compare) and len(node.ops) == 1:
            yield from _arrays_compared(site, node)
            yield from _none_for_empty(site, node)
    yield from _shared_default(site)
    yield from _changes_a_copy(site)
    yield from _not_declared(site)
    if isinstance(site.node, ast.If) and not site.node.orelse:
        yield from _once_only(site, site.node)


def _wrong_kind_of_result(site: Site, call: ast.Call) -> Iterator[Edit]:
    """A call gives None, a tuple or a list, where the code goes on with a list or one item."""
    name, of, parent = called(call), site.source.of, site.source.parents[call]
    if not site.survey.has_crashed or isinstance(parent, ast.Expr | ast.Subscript | ast.Attribute):
        return
    if name in _IN_PLACE and isinstance(call.func, ast.Attribute):
        yield site.change(call, _IN_PLACE[name].format(of(call.func.value)), "gives-none", 0.1)
    elif name in _POSITIONS and len(call.args) == 1:
        yield site.change(call, _POSITIONS[name].format(of(call)), "positions", 0.2)
    elif name == "choices" or (
        name in ("choice", "randint", "sample") and "1" in _last(site, call)
    ):
        yield site.change(call, f"{of(call)}[0]", "one-item-list", _COST)
    elif name == "get" and len(call.args) == 1 and "NoneType" in site.survey.error:
        yield site.change(call, f"{of(call)[:-1]}, 0.0)", "no-default", 0.2)
    elif name in ("max", "amax") and len(call.args) == 2 and dotted(call.func) != "max":
        yield site.change(call.func, "max", "two-numbers", 0.2)


def _last(site: Site, call: ast.Call) -> list[str]:
    """What a call is given after its first argument."""
    return [site.source.of(one) for one in (*call.args[1:], *(k.value for k in call.keywords))]


def _best_key(site: Site, call: ast.Call) -> Iterator[Edit]:
    """The largest of a dict's keys is not the key of its largest value, and numpy sees neither."""
    if called(call) not in ("max", "argmax") or len(call.args) != 1 or call.keywords:
        return
    given, of = call.args[0], site.source.of
    row = getattr(getattr(given, "func", given), "value", given) if called(given) else given
    is_dict = site.kind(row).startswith("dict") or called(given) in ("values", "keys")
    is_dict |= isinstance(row, ast.Subscript) and " of dict" in site.kind(row.value)
    if is_dict:
        yield site.change(call, f"max({of(row)}, key={of(row, ATOM)}.get)", "best-key", 0.7)
    elif called(call) == "argmax" and isinstance(given, ast.GeneratorExp):
        yield site.change(call, f"{of(call.func)}([{of(given)[1:-1]}])", "not-a-list", 0.1)


def _random_choice(site: Site, call: ast.Call) -> Iterator[Edit]:
    """Numpy's `choice` takes probabilities only by name, and cannot choose among tuples."""
    if called(call) == "choice" and len(call.args) == 2 and site.kind(call.args[1]) != "int":
        start = site.source.span(call.args[1])[0]
        edit = site.edit([Splice(start, start, "p=")], "missing-argument", _COST, parameter="p")
        yield replace(edit, facts={**edit.facts, "old": "choice"})
    elif called(call) == "choice" and "1-dimensional" in site.survey.error and call.args:
        module, needs = borrowing.module(site, "random")
        text = f"{module}.choice(list({site.source.of(call.args[0])}))"
        yield borrowing.together(site.change(call, text, "choice-of-tuples", _COST), needs)


def _random_position(site: Site, call: ast.Call) -> Iterator[Edit]:
    """A position in a list of actions is drawn, and is then used as if it were the action."""
    lengths = (one for one in ast.walk(call) if isinstance(one, ast.Call) and called(one) == "len")
    name = next((dotted(one.args[0]) for one in lengths if one.args), None)
    is_draw = is_random(call) and site.survey.aspect is Aspect.CHOICE
    if name and is_draw and "float" not in site.kind_of(name):
        used = (one for other in site.survey.inside(site.function) for one in other.nodes)
        if not any(isinstance(one, ast.Subscript) and dotted(one.value) == name for one in used):
            yield site.change(call, f"{name}[{site.source.of(call)}]", "position", 0.9, other=name)


def _lists_added(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    def is_row(one: ast.expr) -> bool:
        is_of_rows = isinstance(one, ast.Subscript) and "of list" in site.kind(base_of(one))
        return is_of_rows or site.kind(one) == "list of float"

    if is_row(node.left) and is_row(node.right):
        pairs = f"zip({site.source.of(node.left)}, {site.source.of(node.right)})"
        yield site.change(node, f"[x + y for x, y in {pairs}]", "lists-joined", 0.2)


def _arrays_compared(site: Site, node: ast.Compare) -> Iterator[Edit]:
    """`a.all() == b.all()` and `a is b` say nothing about whether the entries are equal."""
    sides: list[ast.AST] = [node.left, node.comparators[0]]
    if all(called(one) in ("all", "any") for one in sides):
        sides = [getattr(getattr(one, "func", one), "value", one) for one in sides]
    elif not isinstance(node.ops[0], ast.Is | ast.IsNot):
        return
    if all(site.kind(one).startswith("array") for one in sides):
        one, other = map(site.source.of, sides)
        is_same = isinstance(node.ops[0], ast.Eq | ast.Is)
        text = f"({one} == {other}).all()" if is_same else f"({one} != {other}).any()"
        yield replace(site.change(node, text, "entries-not-compared", 0.2), has_evidence=True)


def _none_for_empty(site: Site, node: ast.Compare) -> Iterator[Edit]:
    listed, other = node.left, node.comparators[0]
    if site.source.of(other) == "None" and site.kind(listed).startswith(("list", "tuple")):
        sign = "==" if isinstance(node.ops[0], ast.Is | ast.Eq) else ">"
        text = f"len({site.source.of(listed)}) {sign} 0"
        yield site.change(node, text, "none-for-empty", -0.1 if site.survey.has_crashed else 1.5)


def _changes_a_copy(site: Site) -> Iterator[Edit]:
    """`+=` on a loop's own number changes nothing in the table, but on a row it does."""
    target, loop, of = site.target, site.loop, site.source.of
    if not (type(site.node) is ast.AugAssign and isinstance(target, ast.Name)):
        return
    counters = list(map(dotted, getattr(getattr(loop, "target", None), "elts", ())))
    if (
        isinstance(loop, ast.For)
        and isinstance(loop.iter, ast.Call)
        and counters[1:] == [target.id]
    ):
        listed = loop.iter.args[0] if loop.iter.args else getattr(loop.iter.func, "value", target)
        if called(loop.iter) in ("items", "enumerate") and site.kind(target) == "float":
            yield site.change(target, f"{of(listed)}[{counters[0]}]", "changes-a-copy", 0.1)
    views = (one for one in site.survey.inside(site.function) if one.writes == {target.id})
    is_view = any(isinstance(one.value, ast.Subscript) and one is not site for one in views)
    if is_view and site.kind(target).startswith("array") and site.value:
        symbol = SYMBOLS.get(type(site.node.op), "+")
        text = f"{target.id} = {target.id} {symbol} {of(site.value, PRODUCT)}"
        yield site.change(site.node, text, "changes-the-table", 0.1, old=target.id)


def _shared_default(site: Site) -> Iterator[Edit]:
    """A default list or dict is made once, and keeps what earlier calls put into it."""
    function, source = site.function, site.source
    if function is None or site.scope.traced.count < 2:
        return
    for parameter, default in zip(
        function.args.args[::-1], function.args.defaults[::-1], strict=False
    ):
        is_filled = isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call)
        if is_filled and parameter.arg in site.writes:
            first = next(one for one in function.body if one in site.survey.at)
            name, text = parameter.arg, source.of(default)
            line = before(source, first, f"{name} = {text} if {name} is None else {name}\n")
            edit = site.change(default, "None", "shared-default", 0.1, old=name)
            yield borrowing.together(edit, [line])


def _not_declared(site: Site) -> Iterator[Edit]:
    """Assigning to a name makes it the function's own, unless it is declared."""
    function, name = site.function, dotted(site.target or site.node) or ""
    if not function or "." in name or not (f"'{name}'" in site.survey.error or site.is_idle(name)):
        return
    outer = (one for one in site.survey.sites if name in one.writes)
    for other in (
        one
        for one in outer
        if one.function in (None, *site.around) and one.function is not function
    ):
        word = "nonlocal" if other.function else "global"
        first = next(one for one in function.body if one in site.survey.at)
        yield site.edit(
            [before(site.source, first, f"{word} {name}\n")], "not-declared", _COST, old=name
        )


def _once_only(site: Site, node: ast.If) -> Iterator[Edit]:
    """An `if` takes one item from a queue that should be emptied."""
    survey, inside = site.survey, site.survey.within(node)
    own = (survey.functions.get(name) for one in inside for name in sorted(one.calls))
    reached = (*inside, *(one for function in filter(None, own) for one in survey.inside(function)))
    takes = (one for one in reached if one.calls & {"pop", "popleft"})
    if any(one.reads & site.reads for one in takes) and site.source.stands_alone(node):
        cost = 1.8 if "n" in site.roles_read else 0.6
        yield site.edit([Splice(site.start, site.start + len("if"), "while")], "once-only", cost)
