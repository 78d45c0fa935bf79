"""Small edits to calls and indices: the function, its arguments, or how its result is read."""

import ast
from collections.abc import Iterator
from itertools import combinations, pairwise

from grader.repair import roles
from grader.repair.edits import Edit, Splice
from grader.repair.sites import Site
from grader.repair.source import ATOM, called, dotted

_MEANT = {
    "argmax": {"max": 1.2, "argmin": 3.0},
    "argmin": {"argmax": 0.6, "max": 2.0},
    "max": {"argmax": 1.8, "min": 2.4, "sum": 2.8, "mean": 3.2},
    "amax": {"argmax": 1.8, "amin": 2.4, "sum": 2.8},
    "min": {"max": 0.8},
    "amin": {"amax": 0.8},
    "minimum": {"maximum": 1.2},
    "maximum": {"minimum": 2.4},
    "mean": {"max": 1.3, "sum": 1.6},
    "average": {"max": 1.3, "sum": 1.6},
    "sum": {"max": 1.8, "mean": 2.4},
    "ones": {"zeros": 1.2},
    "ones_like": {"zeros_like": 1.2},
    "empty": {"zeros": 1.0},
    "zeros": {"ones": 3.2},
    "randn": {"rand": 0.5},
    "normal": {"uniform": 0.8},
    "any": {"all": 1.4},
    "all": {"any": 1.8},
    "int": {"float": 2.2},
    "appendleft": {"append": 1.6},
    "pop": {"popleft": 2.0},
}
"""For each function, the others that may have been meant, with the cost of the edit."""
_UNWRAPPED = {"int", "round", "abs", "reversed", "sorted", "max", "min", "clip", "set"}
_REDUCES = {"max", "amax", "argmax", "mean", "sum"}
_RANDOM_TABLES = {"rand", "randn", "random", "uniform", "full", "random_sample", "normal"}


def edits(site: Site) -> Iterator[Edit]:
    for node in site.nodes:
        if isinstance(node, ast.Call):
            yield from _function(site, node)
            yield from _arguments(site, node)
            yield from _fresh_table(site, node)
        elif isinstance(node, ast.Subscript):
            yield from _indices(site, node)
        elif isinstance(node, ast.Tuple | ast.List):
            yield from _swaps(site, node, node.elts)
        elif isinstance(node, ast.BinOp):
            yield from _shared_rows(site, node)
    yield from _copies(site)
    yield from _direction(site)
    if site.survey.has_crashed:
        yield from _unpacking(site)


def _function(site: Site, call: ast.Call) -> Iterator[Edit]:
    name, of, end = called(call), site.source.of, site.source.span(call.func)[1]
    for other, cost in _MEANT.get(name, {}).items():
        if isinstance(call.func, ast.Name) and other in ("argmax", "mean"):
            other = f"{numpy_name(site)}.{other}"
        one, facts = Splice(end - len(name), end, other), {"old": name, "meant": other}
        yield Edit(site.source.name, (one,), "function", cost, (end,), facts)
    for kept in call.args[: 2 if name in ("max", "min") else 1] if name in _UNWRAPPED else ():
        yield site.change(call, of(kept), "extra-call", 2.3, old=name)
    for argument in call.args if name in ("max", "amax") else ():
        if isinstance(argument, ast.BinOp) and isinstance(argument.op, ast.Sub):
            yield site.change(argument, f"abs({of(argument)})", "absolute", 1.2)
    for node in call.args[:1] if name in _REDUCES else ():
        is_table = site.kind(node).count(" ") > 1 and site.kind(node) != "list of float"
        for state in site.names_of("state") if is_table else ():
            yield site.change(node, f"{of(node, ATOM)}[{state}]", "whole-table", 1.2)


def numpy_name(site: Site) -> str:
    return "numpy" if "numpy" in site.scope.kinds and "np" not in site.scope.kinds else "np"


def _arguments(site: Site, call: ast.Call) -> Iterator[Edit]:
    yield from _swaps(site, call, call.args)
    given: list[ast.AST] = [*call.args, *call.keywords]
    for before, keyword in pairwise(given):
        if isinstance(keyword, ast.keyword) and keyword.arg in ("dtype", "p", "axis", "maxlen"):
            one = Splice(site.source.span(before)[1], site.source.span(keyword)[1], "")
            cost = 1.0 if "int" in site.source.of(keyword) else 2.8
            yield site.edit([one], "extra", cost, old=site.quote(keyword))
    if dotted(call.func) == "random.randint" and len(call.args) == 1:
        yield site.edit([site.replacing(call.func, "random.randrange")], "wrong-call", 0.6)
    function = site.survey.functions.get(called(call))
    if function and not call.keywords:
        yield from _missing_argument(site, call, function)


def _missing_argument(site: Site, call: ast.Call, function: ast.FunctionDef) -> Iterator[Edit]:
    """A parameter that the call leaves out, though a variable of that name is at hand."""
    wanted = [one.arg for one in function.args.args if one.arg != "self"]
    passed, end = list(map(site.source.of, call.args)), site.source.span(call)[1] - 1
    for place, name in enumerate(wanted) if len(passed) < len(wanted) else ():
        spelt = [one for one in (name, f"self.{name}", site.named(name)) if one in site.scope.kinds]
        if not spelt or spelt[0] in passed:
            continue
        if place < len(passed):
            start = site.source.span(call.args[place])[0]
            one = Splice(start, start, f"{spelt[0]}, ")
        else:
            text = f"{name}={spelt[0]}" if place > len(passed) else spelt[0]
            one = Splice(end, end, ", " * bool(passed) + str(text))
        yield site.edit([one], "missing-argument", 0.8, old=function.name, parameter=name)


def _swaps(site: Site, node: ast.AST, items: list[ast.expr]) -> Iterator[Edit]:
    """Two items change places. That is likelier where they have the same type."""
    of, function = site.source.of, site.survey.functions.get(called(node))
    takes = [one.arg for one in function.args.args if one.arg != "self"] if function else []
    for (place, first), (_, second) in combinations(enumerate(items[:8]), 2):
        kinds = {site.kind(first), site.kind(second)} - {""}
        if of(first) == of(second) or (len(kinds) > 1 and not kinds <= {"int", "float"}):
            continue
        is_crossed = of(second).rpartition(".")[2] in takes[place : place + 1]
        is_kin = site.family(dotted(first)) == site.family(dotted(second))
        cost = 0.5 if is_crossed else 1.7 if is_kin or len(items) == 2 else 2.6
        splices = [site.replacing(first, of(second)), site.replacing(second, of(first))]
        yield site.edit(splices, "swapped", cost, old=site.quote(first), other=site.quote(second))


def _indices(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    of, parent = site.source.of, site.source.parents[node]
    owner = site.source.parents.get(parent, parent) if isinstance(parent, ast.Attribute) else parent
    is_reduced, index = called(owner) in _REDUCES, node.slice
    if isinstance(node.value, ast.Subscript):
        swapped = f"{of(node.value.value)}[{of(index)}][{of(node.value.slice)}]"
        facts = {"old": site.quote(node.value.slice), "other": site.quote(index)}
        yield site.change(node, swapped, "swapped", 2.4, **facts)
        if is_reduced:
            yield site.change(node, of(node.value), "single-entry", 0.9)
    elif isinstance(index, ast.Tuple) and len(index.elts) == 2:
        if is_reduced and not isinstance(index.elts[1], ast.Slice):
            yield site.change(node, f"{of(node.value)}[{of(index.elts[0])}]", "single-entry", 0.9)
        if site.survey.has_crashed and not site.kind(node.value).startswith("array"):
            nested = "".join(f"[{of(one)}]" for one in index.elts if not isinstance(one, ast.Slice))
            yield site.change(node, of(node.value) + nested, "indexing", 0.8)
    elif not is_reduced and not isinstance(parent, ast.Subscript | ast.Attribute):
        yield from _whole_row(site, node)


def _whole_row(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    if site.kind(node.value).count(" ") > 1 and site.family(dotted(node.slice)) == "state":
        row = site.source.of(node)
        for action in site.names_of("action"):
            yield site.change(node, f"{row}[{action}]", "whole-row", 1.6)
        if isinstance(node.ctx, ast.Load):
            yield site.change(node, f"max({row})", "whole-row", 1.6)


def _fresh_table(site: Site, call: ast.Call) -> Iterator[Edit]:
    """A table should start at zero, and `np.zeros` takes its shape as one argument."""
    of, numpy = site.source.of, numpy_name(site)
    sizes = [node for node in ast.walk(call) if site.family(dotted(node)) == "size"]
    shape = f"({', '.join(map(of, sizes))})" if len(sizes) > 1 else "".join(map(of, sizes))
    is_miscalled = called(call) == "zeros" and len(call.args) == 2 == len(sizes)
    if sizes and (is_miscalled or (called(call) in _RANDOM_TABLES and site.loop is None)):
        kind = "shape" if is_miscalled else "start-values"
        yield site.change(call, f"{numpy}.zeros({shape})", kind, 1.2)
    actions = site.named(roles.N_ACTIONS)
    if called(call) == "zeros" and len(sizes) == 1 and actions and actions != of(sizes[0]):
        yield site.change(sizes[0], f"({of(sizes[0])}, {actions})", "shape", 2.4)


def _shared_rows(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    rows = node.left.elts if isinstance(node.left, ast.List) else []
    if isinstance(node.op, ast.Mult) and rows and not isinstance(rows[0], ast.Constant):
        text = f"[{site.source.of(rows[0])} for _ in range({site.source.of(node.right)})]"
        yield site.change(node, text, "shared-rows", 0.4)


def _copies(site: Site) -> Iterator[Edit]:
    """`old = values` gives one array two names."""
    value = site.node.value if isinstance(site.node, ast.Assign) else None
    if value is not None and site.kind(value).startswith(("array", "list", "dict")):
        yield site.change(value, f"{site.source.of(value)}.copy()", "no-copy", 1.1)


def _direction(site: Site) -> Iterator[Edit]:
    if isinstance(site.node, ast.For):
        over = site.node.iter
        text = site.source.of(over)
        text = f"list({text})" if called(over) in ("zip", "enumerate") else text
        if called(over) != "reversed":
            sums = any("gamma" in one.roles_read for one in site.survey.within(site.node))
            steps = any("step" in one.calls for one in site.survey.within(site.node))
            yield site.change(
                over, f"reversed({text})", "direction", 1.6 if sums and not steps else 4
            )


def _unpacking(site: Site) -> Iterator[Edit]:
    """Gymnasium's `reset` gives two values and `step` five; the older gym's gave one and four."""
    node, target, of = site.node, site.target, site.source.of
    if not isinstance(node, ast.Assign) or target is None:
        return
    items = list(map(of, getattr(target, "elts", [target])))
    if called(node.value) == "reset":
        text = items[0] if len(items) > 1 else f"{items[0]}, _"
        yield site.edit(
            [Splice(*site.source.span(target), text)],
            "reset-result",
            -0.3 if len(items) == 1 else 0.8,
        )
    elif called(node.value) == "step" and len(items) == 4 and site.source.stands_alone(node):
        first = ", ".join([*items[:2], "terminated", "truncated", items[3]])
        line = (
            f"{site.source.indent(node)}{items[2]} = terminated or truncated{site.source.newline}"
        )
        end = site.source.lines_span(node)[1]
        splices = [Splice(*site.source.span(target), first), Splice(end, end, line)]
        yield site.edit(splices, "step-result", 0.2)
    elif called(node.value) == "step" and len(items) == 5:
        yield site.edit(
            [Splice(*site.source.span(target), ", ".join(items[:3] + items[4:]))],
            "step-result",
            1.5,
        )
