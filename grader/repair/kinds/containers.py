"""Small edits to how a table is made, copied, walked through or unpacked."""

import ast
from collections.abc import Iterator

from grader.repair.program import borrowing, roles
from grader.repair.program.edits import Edit, Splice
from grader.repair.program.sites import Site
from grader.repair.program.source import called, dotted

_OTHER_TABLES = {"rand", "randn", "random", "uniform", "full", "random_sample", "normal", "gauss"}
_TAKE_A_SHAPE = {"full", "random", "random_sample"}
CONTAINERS = ("array", "list", "dict")


def edits(site: Site) -> Iterator[Edit]:
    for node in site.nodes:
        if isinstance(node, ast.Call):
            yield from _fresh_table(site, node)
    yield from _copies(site)
    yield from _direction(site)
    if site.survey.has_crashed:
        yield from _unpacking(site)


def _fresh_table(site: Site, call: ast.Call) -> Iterator[Edit]:
    """A table should start at zero, and `np.zeros` takes its shape as one argument."""
    of, numpy, name = site.source.of, borrowing.numpy_name(site), called(call)
    sizes = [node for node in ast.walk(call) if site.family(dotted(node)) == "size"]
    shape = f"({', '.join(map(of, sizes))})" if len(sizes) > 1 else "".join(map(of, sizes))
    is_miscalled = name == "zeros" and len(call.args) == 2 == len(sizes) and site.survey.has_crashed
    is_zero = name == "full" and [*map(of, call.args[-1:])] == ["0"]
    if is_miscalled:
        yield site.change(call, f"{numpy}.zeros({shape})", "shape", 0.8)
    elif name in _OTHER_TABLES and not is_zero and _makes_a_table(site, call, sizes):
        given = (one.value for one in call.keywords if one.arg in ("size", "shape"))
        shape = next(map(of, given), shape or "".join(map(of, call.args[: name in _TAKE_A_SHAPE])))
        yield site.change(call, f"{numpy}.zeros({shape})" if shape else "0.0", "start-values", 0.8)
    actions = site.named(roles.N_ACTIONS)
    if name == "zeros" and len(sizes) == 1 and actions and actions != of(sizes[0]):
        yield site.change(sizes[0], f"({of(sizes[0])}, {actions})", "shape", 2.8)
    if name in ("zeros", "ones", "full", "array", "zeros_like") and not call.keywords:
        kind, end = ("int" if site.survey.has_crashed else "float"), site.source.span(call)[1] - 1
        is_likely = "integer" in site.survey.error or (
            kind == "float" and name not in ("zeros", "ones")
        )
        one = Splice(end, end, f", dtype={kind}")
        cost = 0.5 if is_zero else 1.2
        yield from [site.edit([one], "element-type", cost, old=site.quote(call))] * is_likely
    if name == "fromkeys" and len(call.args) == 2 and not isinstance(call.args[1], ast.Constant):
        text = f"{{key: {own_copy(site, call.args[1])} for key in {of(call.args[0])}}}"
        yield site.change(call, text, "shared-rows", 0.2)
    if name == "defaultdict" and call.args and dotted(call.args[0]) in ("int", "list"):
        yield site.change(call.args[0], "float", "start-values", 2.6)


def _makes_a_table(site: Site, call: ast.Call, sizes: list[ast.AST]) -> bool:
    """And does not toss a coin."""
    is_stored = isinstance(site.target, ast.Subscript) or len(sizes) > 1
    is_stored |= "tuple" in map(site.kind, ast.walk(call))
    return is_stored or bool(site.target and site.kind(site.target).startswith(CONTAINERS))


def own_copy(site: Site, row: ast.expr) -> str:
    return site.source.of(row) + ".copy()" * site.kind(row).startswith(CONTAINERS)


def _copies(site: Site) -> Iterator[Edit]:
    """`old = values` gives one array two names."""
    of, values = site.source.of, [one.body for one in site.nodes if isinstance(one, ast.Lambda)]
    if isinstance(site.node, ast.Assign):
        values += getattr(site.node.value, "elts", [site.node.value])
    for node in site.nodes:
        item = node.args[0] if isinstance(node, ast.Call) and called(node) == "append" else None
        item = node.value if isinstance(node, ast.DictComp) else getattr(node, "elt", item)
        values += [item] if item and dotted(item) in site.scope.bound else []
        yield from _shallow(site, node)
    for value in (one for one in values if site.kind(one).startswith(CONTAINERS)):
        is_kept = not site.loop and "." in of(site.target or value) and "." not in of(value)
        yield site.change(value, f"{of(value)}.copy()", "no-copy", 2.0 if is_kept else 0.7)
        makers = (
            one
            for one in site.survey.sites
            if dotted(value) == dotted(one.target or one.node) and one.source is site.source
        )
        for made in (one.value for one in makers if isinstance(one.value, ast.Call)):
            yield site.change(value, of(made), "no-copy", 1.2)
    for value in (one for one in values if site.kind(one) == "object" and _is_own(site, one)):
        module, needs = borrowing.module(site, "copy")
        edit = site.change(value, f"{module}.deepcopy({of(value)})", "no-copy", 1.2)
        yield borrowing.together(edit, needs)
    targets = getattr(site.node, "targets", [])
    if len(targets) == 2 and site.value and site.kind(targets[0]).startswith(CONTAINERS):
        line = f"\n{site.source.indent(site.node)}".join(
            f"{of(one)} = {of(site.value)}" for one in targets
        )
        yield site.change(site.node, line, "no-copy", 0.3, old=site.quote(targets[1]))


def _is_own(site: Site, value: ast.expr) -> bool:
    """Whether its function has made it, and was not handed it."""
    return dotted(value) in site.survey.written_in(site.function)


def _shallow(site: Site, node: ast.AST) -> Iterator[Edit]:
    """The copy of a table shares its rows, and a slice of an array shares everything."""
    of = site.source.of
    if isinstance(node, ast.Subscript) and of(node.slice) == ":":
        original = node.value
    elif isinstance(node, ast.Call) and called(node) in ("copy", "list", "dict"):
        original = node.args[0] if node.args else getattr(node.func, "value", node)
    else:
        return
    kind = site.kind(original)
    if kind.startswith("array") and isinstance(node, ast.Subscript):
        yield site.change(node, f"{of(original)}.copy()", "no-copy", 0.4)
    elif any(f"of {one}" in kind for one in CONTAINERS) and node is site.value:
        module, needs = borrowing.module(site, "copy")
        edit = site.change(node, f"{module}.deepcopy({of(original)})", "shallow-copy", 0.5)
        yield borrowing.together(edit, needs)


def _direction(site: Site) -> Iterator[Edit]:
    if not isinstance(site.node, ast.For) or called(over := site.node.iter) == "reversed":
        return
    text, inside = site.source.of(over), site.survey.within(site.node)
    text = f"list({text})" if called(over) in ("zip", "enumerate") else text
    discounts = any("gamma" in one.roles_read and one.reads & one.writes for one in inside)
    if not site.survey.is_planner and not any(one.steps for one in inside):
        yield site.change(over, f"reversed({text})", "direction", 1.1 if discounts else 3.0)


def _unpacking(site: Site) -> Iterator[Edit]:
    """Gymnasium's `reset` gives two values and `step` five; the older gym's gave one and four."""
    node, target, of = site.node, site.target, site.source.of
    if not isinstance(node, ast.Assign) or target is None:
        return
    items, span = list(map(of, getattr(target, "elts", [target]))), site.source.span(target)
    if called(node.value) == "reset":
        text = items[0] if len(items) > 1 else f"{items[0]}, _"
        is_pair = len(items) == 1 and site.kind_of(items[0]) == "tuple"
        is_pair |= any(sign in site.survey.error for sign in ("unpack", "unhashable type: 'dict'"))
        yield site.edit([Splice(*span, text)], "reset-result", -0.5 if is_pair else 2.0)
    elif "unpack" not in site.survey.error:
        return
    elif site.steps and len(items) == 4 and site.source.stands_alone(node):
        first = ", ".join([*items[:2], "terminated", "truncated", items[3]])
        line = f"{site.source.indent(node)}{items[2]} = terminated or truncated"
        end = site.source.lines_span(node)[1]
        splices = [Splice(*span, first), Splice(end, end, line + site.source.newline)]
        yield site.edit(splices, "step-result", 0.1)
    elif site.steps and len(items) == 5:
        yield site.edit([Splice(*span, ", ".join(items[:3] + items[4:]))], "step-result", 0.5)
    else:
        yield site.edit([Splice(*span, ", ".join([*items, "_"]))], "unpacking", 0.5)
