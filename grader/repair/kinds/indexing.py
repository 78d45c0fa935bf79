"""Small edits to whole numbers, indices and slices."""

import ast
import re
from collections.abc import Iterator

from grader.repair.program import roles, vocabulary
from grader.repair.program.edits import Edit, spliced
from grader.repair.program.flow import names_in
from grader.repair.program.sites import Site
from grader.repair.program.source import (
    ATOM,
    POWER,
    SUM,
    base_of,
    binding,
    bracketed,
    called,
    dotted,
    indices,
)

REDUCES = {"max", "amax", "argmax", "mean", "sum"}
_BOUNDED = ("randint", "randrange", "integers", "range", "arange", "pop", "deque")


def edits(site: Site) -> Iterator[Edit]:
    yield from _every_entry(site)
    for node in site.nodes:
        if isinstance(node, ast.Subscript):
            yield from _slices(site, node) if isinstance(node.slice, ast.Slice) else ()
            yield from _entries(site, node)
            yield from _other_entries(site, node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and is_read:
            yield from _whole_number(site, node) if counts(site, node) else ()
            yield from _part_of_a_list(site, node)


def counts(site: Site, node: ast.expr) -> bool:
    """Whether a whole number belongs in the node's place."""
    parent = site.source.parents[node]
    if binding(parent) == SUM and isinstance(parent, ast.BinOp):
        return counts(site, parent)
    is_exponent = binding(parent) == POWER and getattr(parent, "right", None) is node
    is_bound = called(parent) in _BOUNDED or isinstance(parent, ast.Slice)
    is_bound |= isinstance(parent, ast.keyword) and parent.arg in ("axis", "maxlen")
    is_index = getattr(parent, "slice", None) is node
    is_index |= isinstance(parent, ast.Tuple) and counts(site, parent)
    return is_index or is_exponent or is_bound or _is_whole(site, node)


def _is_whole(site: Site, node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and binding(node) == SUM:
        sides = (one for one in (node.left, node.right) if not isinstance(one, ast.Constant))
        return all(_is_whole(site, one) for one in sides)
    is_start = node is site.value and site.target is not None and site.kind(site.target) == "int"
    return site.kind(node) == "int" or called(node) == "len" or is_start


def _whole_number(site: Site, node: ast.expr) -> Iterator[Edit]:
    """Off by one, or by another of the student's counters."""
    parent, of = site.source.parents[node], site.source.of
    kind = "wrong-item" if getattr(parent, "slice", None) is node else "off-by-one"
    if isinstance(node, ast.Constant) and type(node.value) is int:
        is_term = binding(parent) == SUM
        for number in {node.value - 1, node.value + 1} - ({0} if is_term else set()):
            is_downwards = called(parent) == "range" and len(getattr(parent, "args", ())) == 3
            cost = 2.6 if is_term else 1.1 if is_downwards else 2.2 if number < 0 else 1.7
            kind = "axis" if getattr(parent, "arg", "") == "axis" else kind
            yield site.change(node, str(number), kind, cost, old=site.quote(parent))
        if kind == "wrong-item":
            is_unpacked = parent is site.value and site.kind(base_of(parent)) == "tuple"
            yield site.change(node, "-1", kind, 2.2 if is_unpacked else 1.3, old=site.quote(parent))
        return
    if isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant):
        for text in ("0", "-1", "-2"):
            yield site.change(node, text, kind, 1.6, old=site.quote(parent))
    is_part = binding(parent) == SUM or getattr(parent, "func", None) is node
    is_number = _is_whole(site, node) or binding(node) == SUM or called(node) in ("min", "max")
    if not is_number or is_part or site.family(dotted(node)) in ("state", "action"):
        return
    is_bound = called(parent) in _BOUNDED or binding(parent) == POWER
    is_bound |= isinstance(parent, ast.Slice)
    extra = 1.0 * (site.survey.is_planner and not is_bound) + 0.4 * (
        "size" in _families(site, node)
    )
    extra += 0.6 * (binding(node) == SUM and isinstance(getattr(node, "right", None), ast.Constant))
    counters = {dotted(loop.target) for loop in site.loops if isinstance(loop, ast.For)} - {None}
    for sign in "+-":
        cost = (1.4 if is_bound else 2.0) + extra
        is_too_far = sign == "-" and (site.draws or site.is_index(node))
        is_too_few = sign == "+" and node is site.value and not site.loop
        cost -= 1.3 * (site.survey.error.startswith("IndexError") and (is_too_far or is_too_few))
        cost -= 1.6 * (sign == "-" and site.draws and site.survey.has_crashed)
        is_counter = sign == "+" and dotted(node) in counters
        cost -= 1.5 * (is_counter and site.survey.error.startswith("ZeroDivisionError"))
        text = re.sub(r"\s*(\+\s*1 - 1|-\s*1 \+ 1)$", "", f"{of(node, SUM)} {sign} 1")
        yield site.change(node, text, "off-by-one", cost)
    own = names_in(node)
    for other in vocabulary.usable(site, node) if not site.survey.is_planner else ():
        is_counter = site.kind_of(other) == "int" and site.family(other) in (None, "count")
        if is_counter and isinstance(node, ast.BinOp) and getattr(parent, "slice", None) is node:
            cost = 1.5 if site.survey.has_returns and other not in own else 2.8
            yield site.change(node, other, "other-step", cost)
        if is_counter and other not in own and _is_related(site, other, own):
            for sign in "+-":
                cost = (2.0 if other in site.reads or site.is_idle(other) else 2.9) + extra
                cost -= 1.4 * (_is_left_out(site, other) and sign == "+")
                yield site.change(node, f"{of(node, SUM)} {sign} {other}", "offset", cost)
    if called(parent) == "range" and len(getattr(parent, "args", ())) == 1:
        yield site.change(node, f"1, {of(node, SUM)} + 1", "counts-from-zero", 2.0 + extra)


def _families(site: Site, node: ast.expr) -> set[str | None]:
    return set(map(site.family, names_in(node)))


def _is_related(site: Site, other: str, own: set[str]) -> bool:
    is_alike = any(site.survey.flow.are_alike(site.function, other, name) for name in own)
    return is_alike or other in site.reads or site.is_idle(other) or _is_left_out(site, other)


def _is_left_out(site: Site, name: str) -> bool:
    """Whether it counts the rounds of a loop around a statement that does not use it."""
    counters = (dotted(getattr(one, "target", one)) for one in site.loops[:2])
    return name in counters and name not in site.reads


def _slices(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    of, piece = site.source.of, node.slice
    assert isinstance(piece, ast.Slice)
    whole, bounds = of(node.value, ATOM), [of(one) for one in (piece.lower, piece.upper) if one]
    if bounds or piece.step:
        yield site.change(node, whole, "only-a-part", 1.5)
    for bound in bounds if len(bounds) == 1 else ():
        for text in (f"{bound}:", f":{bound}", f":len({whole}) - ({bound})"):
            yield site.change(node, f"{whole}[{text}]", "wrong-part", 1.7)
        for name in sorted(names_in(piece) - {bound, "len"}):
            yield site.change(node, f"{whole}[:{name}]", "wrong-part", 1.6)
            yield site.change(node, f"{whole}[{name}:]", "wrong-part", 1.8)


def _part_of_a_list(site: Site, node: ast.expr) -> Iterator[Edit]:
    """Only what lies before or after the current step counts."""
    parent = site.source.parents[node]
    is_listed = site.kind(node).startswith(("list", "tuple")) and not site.family(dotted(node))
    is_used = isinstance(parent, ast.BinOp | ast.comprehension)
    is_used |= isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.In | ast.NotIn)
    is_listed &= not site.survey.is_planner
    if not (is_listed and (is_used or called(parent) in ("sum", "enumerate"))):
        return
    for loop in (one for one in site.loops if isinstance(one, ast.For)):
        for listed in (one for one in sorted(names_in(loop.iter)) if "list" in site.kind_of(one)):
            first = f"{listed}.index({bracketed(site.source.of(loop.target), ATOM)})"
            yield site.change(node, f"{site.source.of(node)}[{first}:]", "whole-list", 2.0)
    loops = (one.target for one in site.loops if isinstance(one, ast.For))
    for name in (name for one in loops for name in sorted(names_in(one))):
        if site.kind_of(name) == "int" and not site.family(name):
            for text in (f":{name}", f"{name}:"):
                yield site.change(node, f"{site.source.of(node)}[{text}]", "whole-list", 1.6)


def _entries(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    of, parent, places = site.source.of, site.source.parents[node], indices(node)
    if isinstance(parent, ast.Subscript) and parent.value is node:
        return
    owner = site.source.parents.get(parent, parent) if isinstance(parent, ast.Attribute) else parent
    is_reduced, is_nested = called(owner) in REDUCES, isinstance(node.value, ast.Subscript)
    if len(places) == 1:
        yield from () if is_reduced or isinstance(parent, ast.Attribute) else _whole_row(site, node)
        return
    if is_nested and not isinstance(places[-1], ast.Slice):
        splices = [site.replacing(a, of(b)) for a, b in (places[-2:], places[:-3:-1])]
        facts = {"old": site.quote(places[-2]), "other": site.quote(places[-1])}
        yield site.edit(splices, "swapped", 2.6 - site.survey.has_crashed, **facts)
    row = of(node.value) if is_nested else f"{of(node.value)}[{', '.join(map(of, places[:-1]))}]"
    if is_reduced and not isinstance(places[-1], ast.Slice):
        yield site.change(node, row, "single-entry", 0.8)
    elif isinstance(node.ctx, ast.Load) and not is_reduced and not site.survey.is_planner:
        yield site.change(node, f"max({row})", "single-entry", 2.4)
    is_misread = site.survey.error.startswith(("KeyError", "TypeError"))
    if is_misread and not is_nested and not site.kind(node.value).startswith("array"):
        nested = "".join(f"[{of(one)}]" for one in places if not isinstance(one, ast.Slice))
        yield site.change(node, of(node.value) + nested, "indexing", 0.8)


def _other_entries(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    """All the indices of another entry that the function names, here or throughout the line."""
    of, own, table = site.source.of, indices(node), base_of(node)
    is_inner = getattr(site.source.parents[node], "value", None) is node and node is not site.value
    is_short = site.kind(table).startswith("array") and site.kind(table).count(" ") > len(own)
    if is_inner or not (len(own) > 1 or (is_short and node is site.target)):
        return
    is_ahead = roles.NEXT_STATE in site.scope.roles.get(of(own[0]), ()) and node is site.target
    same = [one for one in site.nodes if isinstance(one, ast.Subscript) and of(one) == of(node)]
    counters = {name for one in site.loops for name in names_in(getattr(one, "target", table))}
    for other in (site, *site.survey.inside(site.function)):
        for entry in (one for one in other.nodes if _is_like(site, one, node, is_short)):
            text = of(table) + of(entry).removeprefix(of(base_of(entry)))
            if len(indices(entry)) == len(own):  # One may write `[s, a]`, and the other `[s][a]`.
                pairs = zip(own, map(of, indices(entry)), strict=True)
                text = spliced(
                    of(node), [site.replacing(*pair) for pair in pairs], site.source.span(node)[0]
                )
            is_looped = other is site and bool(names_in(entry) & counters - names_in(node))
            if is_ahead or is_short or is_looped or of(base_of(entry)) == of(table):
                is_lone = entry is site.target and of(entry) not in of(site.value or entry)
                cost = 1.2 if is_lone or is_short else 1.9 if other is site else 2.3
                cost = 0.7 if is_ahead or is_looped else cost
                for nodes in ([node], same) if node is same[0] else ([node],):
                    splices = (site.replacing(one, text) for one in nodes)
                    kind = "whole-row" if is_short else "wrong-entry"
                    yield site.edit(splices, kind, cost, old=site.quote(node))


def _is_like(site: Site, entry: ast.AST, node: ast.Subscript, is_short: bool) -> bool:
    """Whether its indices could stand in the node, and more than one of them differs."""
    own, others = (list(map(site.source.of, indices(one))) for one in (node, entry))
    is_pair = len(others) == 1 and site.kind_of(others[0]) == "tuple"
    fits = len(others) == len(own) + is_short or (is_pair and not is_short)
    differs = is_short or is_pair or len(set(own) - set(others)) > 1
    return fits and differs and names_in(entry) <= set(site.scope.bound)


def _every_entry(site: Site) -> Iterator[Edit]:
    """With eligibility traces, a step changes the whole table and all the traces."""
    target, of = site.target, site.source.of
    if "lam" in site.survey.parameters and isinstance(target, ast.Subscript):
        own = list(map(of, indices(target)))
        entries = [one for one in site.nodes if list(map(of, indices(one))) == own]
        if site.roles_read & {"alpha", "lam"} and site.kind(base_of(target)).startswith("array"):
            splices = [site.replacing(one, of(base_of(one))) for one in entries]
            yield site.edit(splices, "one-entry", 0.8, old=site.quote(target))


def _whole_row(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    kind, row = site.kind(node.value), site.source.of(node)
    is_rows = (
        kind.count(" ") > 1 if kind.startswith("array") else "of list" in kind or "of array" in kind
    )
    is_calculated = isinstance(site.source.parents[node], ast.BinOp) or node is site.target
    if is_rows and (is_calculated or site.survey.has_crashed):
        for action in site.names_of("action"):
            yield site.change(node, f"{row}[{action}]", "whole-row", 1.5)
        if isinstance(node.ctx, ast.Load):
            yield site.change(node, f"max({row})", "whole-row", 1.5)
