"""Small edits to a calculation: a number, a factor or a term."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from grader.repair.kinds.indexing import counts
from grader.repair.program import borrowing, roles, vocabulary
from grader.repair.program.edits import Edit
from grader.repair.program.flow import names_in
from grader.repair.program.sites import Site
from grader.repair.program.source import OR, POWER, PRODUCT, SUM, SYMBOLS, binding, called, dotted
from grader.repair.program.suspicion import chooses
from grader.sandbox.hurdles import Aspect

_NOT_NUMBERS = {"step", "reset", "sample", "randint", "argmax", "int", "len", "range", "copy"}
_NOT_NUMBERS |= {"zeros", "zeros_like", "choice", "random", "rand", "uniform", "defaultdict"}


def edits(site: Site) -> Iterator[Edit]:
    yield from _shares_exchanged(site)
    for node in site.nodes:
        if isinstance(node, ast.BinOp):
            yield from _binary(site, node)
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            yield site.change(node, site.source.of(node.operand), "sign", 2.0)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.expr) and is_read:
            is_whole = counts(site, node)
            yield from _number(site, node) if node is site.value or not is_whole else ()
            yield from () if is_whole else _quantity(site, node)


def _binary(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    symbol, of = SYMBOLS.get(type(node.op), ""), site.source.of
    if (
        symbol == "*"
        and "gamma" in site.scope.roles.get(dotted(node.left) or "", ())
        and site.kind(node.right) == "int"
    ):
        yield site.change(node, f"{of(node.left)} ** {of(node.right)}", "power", 0.6)
    for kept, dropped in ((node.left, node.right), (node.right, node.left)):
        is_constant = isinstance(dropped, ast.Constant)
        cost = 1.4 if is_constant else 2.0 if kept is node.left or symbol == "*" else 2.4
        is_bonus = symbol == "+" and site.survey.aspect is Aspect.CHOICE and not counts(site, node)
        cost = min(cost, 1.2) if is_bonus and kept is node.left else cost
        is_discount = "gamma" in site.scope.roles.get(dotted(kept) or "", ())
        cost = 0.3 if symbol == "**" and is_discount and not site.survey.has_returns else cost
        if not isinstance(kept, ast.Constant):
            old = (
                f"{symbol} {site.quote(dropped)}"
                if kept is node.left
                else f"{site.quote(dropped)} {symbol}"
            )
            yield site.change(node, of(kept), "extra", cost, old=old)
    if symbol in ("-", "/", "**") and not isinstance(node.right, ast.Constant):
        level = binding(node)
        swapped = f"{of(node.right, level)} {symbol} {of(node.left, level + 1)}"
        yield site.change(node, swapped, "order", 2.0)
    factors = [one.left for one in (node.left, node.right) if isinstance(one, ast.BinOp)]
    if symbol == "+" and binding(node.left) == binding(node.right) == PRODUCT:
        first, second = factors
        splices = [site.replacing(first, of(second)), site.replacing(second, of(first))]
        yield site.edit(splices, "swapped", 1.8, old=site.quote(first), other=site.quote(second))


def _shares_exchanged(site: Site) -> Iterator[Edit]:
    """A rate and 1 minus that rate have changed places, perhaps over several lines."""
    for rest in (one for one in site.nodes if isinstance(one, ast.BinOp)):
        rate = dotted(rest.right) if site.source.of(rest.left) in ("1", "1.0") else None
        for other in site.survey.inside(site.function) if site.family(rate) == "rate" else ():
            for node in other.variables:
                if dotted(node) == rate and binding(site.source.parents[node]) == PRODUCT:
                    splices = [site.replacing(rest, str(rate)), site.replacing(node, f"1 - {rate}")]
                    edit = site.edit(splices, "swapped", 1.6, old=str(rate), other=site.quote(rest))
                    yield replace(edit, blamed=(site.start, other.start))


def _number(site: Site, node: ast.expr) -> Iterator[Edit]:
    parent = site.source.parents[node]
    is_infinite = site.source.of(node).lower().replace("'", '"').endswith(('inf")', ".inf"))
    if is_infinite and not isinstance(node, ast.Tuple | ast.BinOp | ast.Compare):
        yield site.change(node, "0", "number", 2.2)
        if not isinstance(parent, ast.UnaryOp) and "-" not in site.source.of(node):
            yield site.change(node, f"-{site.source.of(node)}", "sign", 2.0)
    if not (isinstance(node, ast.Constant) and type(node.value) in (int, float)):
        return
    yield site.change(node, "1" if node.value == 0 else "0", "number", 2.3)
    if node.value not in (0, 1):
        yield site.change(node, "1", "number", 2.5)
    if node.value not in (0, 1, 0.5) and site.draws:
        yield site.change(node, "0.5", "number", 2.0)
    is_compared = any(
        site.writes & one.reads and (isinstance(one.node, ast.If | ast.While) or "max" in one.calls)
        for one in site.survey.inside(site.function)
    )
    adders = (one for one in site.survey.inside(site.function) if type(one.node) is ast.AugAssign)
    is_compared &= not any(site.writes & one.writes for one in adders)
    is_compared &= not any(
        dotted(name) in site.writes and one.is_index(name)
        for one in site.survey.inside(site.function)
        for name in one.variables
    )
    if (
        is_compared
        and site.value in (node, parent)
        and not isinstance(parent, ast.BinOp | ast.Call)
    ) or called(parent) == "max":
        readers = (one for one in site.survey.inside(site.function) if site.writes & one.reads)
        is_a_size = any("abs" in one.calls for one in (site, *readers))
        cost = 2.2 if is_a_size or node.value != 0 else 0.7
        yield site.change(node, '-float("inf")', "too-high-a-start", cost)
        yield site.change(node, 'float("inf")', "number", 1.8)


def _quantity(site: Site, node: ast.expr) -> Iterator[Edit]:
    """A missing factor or term, for a node that is a term of a sum or a whole right-hand side."""
    parent, of = site.source.parents[node], site.source.of
    is_whole = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.IfExp)
    is_whole |= getattr(parent, "elt", None) is node or called(parent) in ("sum", "append")
    if site.family(dotted(node)) == "rate" and not is_whole:
        is_operand = isinstance(parent, ast.BinOp | ast.Compare) or chooses(site)
        yield from [site.change(node, f"1 - {of(node)}", "complement", 2.3)] * is_operand
    if called(parent) == "exp" and node is not getattr(parent, "func", None):
        yield site.change(node, f"-{of(node, PRODUCT)}", "sign", 2.6 if "-" in of(node) else 0.5)
    is_handed_on = node is site.value and site.family(dotted(node)) == "rate" and not site.loop
    is_handed_on &= type(site.node) is ast.Assign and "lam" not in site.roles_read
    if getattr(parent, "test", None) is node or is_handed_on or not _is_number(site, node):
        return
    if is_whole or isinstance(parent, ast.BinOp):
        is_factor = binding(parent) >= PRODUCT and isinstance(parent, ast.BinOp)
        yield from _factors(site, node, 0.8 * is_factor)
        yield from _discounts(site, node)
    if (
        is_whole
        or called(parent) in ("argmax", "max")
        or (binding(parent) == PRODUCT and site.family(dotted(node)) != "rate")
    ):
        yield from _missing_terms(site, node)


def _is_number(site: Site, node: ast.expr) -> bool:
    if dotted(node):
        is_called = getattr(site.source.parents[node], "func", None) is node
        return site.kind(node).startswith(("float", "array")) and not is_called
    if site.target and node is site.value and not isinstance(site.target, ast.Subscript):
        return site.kind(site.target).startswith(("float", "array")) and _may_be_number(node)
    return _may_be_number(node) and (isinstance(node, ast.BinOp) or not chooses(site))


def _may_be_number(node: ast.expr) -> bool:
    is_plain = isinstance(node, ast.BinOp | ast.Subscript | ast.Call)
    return is_plain and called(node) not in _NOT_NUMBERS


def _factors(site: Site, node: ast.expr, extra: float) -> Iterator[Edit]:
    text, own = site.source.of(node, PRODUCT), names_in(node)
    held = {role for name in own for role in site.scope.roles.get(name, ())}
    for role, name, needs in borrowing.rates(site):
        is_misplaced = role == "gamma" and roles.REWARD in held and binding(node) == SUM
        cost = (3.0 if role in site.roles_read else 2.0) + extra + is_misplaced
        is_future = "lam" in held or (
            called(node) in ("max", "amax")
            and role not in site.roles_read
            and isinstance(site.source.parents[node], ast.BinOp)
        )
        cost -= 1.0 * (role == "gamma" and is_future)
        facts = vocabulary.wanted_rate(site, role)
        yield borrowing.together(
            site.change(node, f"{name} * {text}", "factor", cost, **facts), needs
        )
        if role in ("alpha", "epsilon") and role in site.roles_read - held and not extra:
            yield site.change(node, f"(1 - {name}) * {text}", "rest", 2.0, **facts)
    for name in vocabulary.usable(site, node):
        kind = site.kind_of(name)
        is_gradient = node is site.value and name not in site.writes and kind.startswith("array")
        is_gradient &= "alpha" in site.roles_read and kind == site.kind(site.target or node)
        is_number = kind.startswith(("float", "array")) and name not in site.reads
        if (is_number or is_gradient) and not site.family(name):
            is_left_out = site.loop is not None and name in names_in(
                getattr(site.loop, "target", node)
            )
            cost = (1.8 if site.is_idle(name) or is_gradient or is_left_out else 3.2) + extra
            yield site.change(
                node, f"{name} * {text}", "factor", cost, **vocabulary.wanted(site, name)
            )
    for entry in vocabulary.unused_entries(site, node):
        summed = node.left if isinstance(node, ast.BinOp) and type(node.op) is ast.Div else node
        weighted = f"{entry} * {site.source.of(summed, PRODUCT)}"
        kind = "factor" if summed is node else "equal-weights"
        yield site.change(node, weighted.removesuffix(" * 1"), kind, 1.2 + extra, new=entry)
    if "epsilon" in held and (size := vocabulary.n_actions(site)):
        cost = 1.1 if dotted(node) and "mean" in site.survey.formula else 1.8
        yield site.change(node, f"{text} / {size}", "divisor", cost, wanted_role=roles.N_ACTIONS)
    if held & {roles.NEXT_STATE, "gamma"} and roles.REWARD not in held:
        yield from _masked(site, node, extra)


def _masked(site: Site, node: ast.expr, extra: float) -> Iterator[Edit]:
    flags = [site.named(roles.TERMINATED) or site.named(roles.DONE)]
    flags += [
        name for name in site.scope.bound if site.kind_of(name) == "bool" and site.survey.is_planner
    ]
    for flag in filter(None, flags):
        is_term = isinstance(site.source.parents[node], ast.BinOp)
        text = site.source.of(node, PRODUCT if is_term else OR)
        text = f"{text} * (not {flag})" if is_term else f"0 if {flag} else {text}"
        yield site.change(node, text, "past-the-end", 2.2 + extra)


def _discounts(site: Site, node: ast.expr) -> Iterator[Edit]:
    """A return over several steps needs a power of gamma."""
    gamma, of, parent = site.named("gamma"), site.source.of, site.source.parents[node]
    is_gamma = "gamma" in site.scope.roles.get(dotted(node) or "", ())
    is_summed = "sum" in site.calls or (
        type(site.node) is ast.AugAssign and dotted(site.node.target)
    )
    is_bare = is_summed and "gamma" not in site.roles_read and binding(node) != SUM
    if not gamma or binding(parent) == POWER or not (is_gamma or is_bare):
        return
    for power, cost in _powers(site, node):
        text = f"{gamma}**{power}" + ("" if is_gamma else f" * {of(node, PRODUCT)}")
        yield site.change(node, text, "power", cost)


def _powers(site: Site, node: ast.expr) -> Iterator[tuple[str, float]]:
    survey = site.survey
    if survey.is_planner or (not survey.has_returns and "Q" in survey.formula):
        return
    for earlier in survey.inside(site.function):  # As many as the rewards that were summed.
        bounds = getattr(earlier.node, "iter", earlier.node)
        if "gamma" in site.scope.roles.get(dotted(node) or "", ()) and called(bounds) == "range":
            is_sum = any("gamma" in one.roles_read for one in survey.within(earlier.node))
            is_over = earlier.start < site.start and earlier.node not in site.loops
            yield from [(f"len({site.source.of(bounds)})", 1.9)] * (is_sum and is_over)
    loops = (*site.nodes, *site.loops[:1])
    for loop in (one for one in loops if isinstance(one, ast.comprehension | ast.For)):
        counter, bounds = dotted(getattr(loop.target, "elts", [loop.target])[0]), loop.iter
        if isinstance(bounds, ast.Call) and called(bounds) == "range" and len(bounds.args) > 1:
            yield f"({counter} - {site.source.of(bounds.args[0], PRODUCT)})", 1.4
        yield from [(counter, 1.5)] if counter else ()
    whole = [one for one in vocabulary.usable(site, node) if site.kind_of(one) == "int"]
    whole = [one for one in whole if not site.family(one) or one == site.named("n")]
    yield from ((one, 1.5 if one in site.reads or site.family(one) else 2.2) for one in whole)
    for one, other in combinations(whole, 2):
        yield from (
            (f"({a} - {b})", 2.8 - 0.6 * (a in site.reads)) for a, b in ((one, other), (other, one))
        )
    summed = {
        name
        for one in survey.within(site.loop)
        if one.start < site.start and "gamma" in one.roles_read
        for name in one.reads
    }
    lists = (one for one in site.scope.bound if site.kind_of(one).startswith("list"))
    yield from ((f"len({one})", 1.4 if one in summed else 2.6) for one in lists)


def _missing_terms(site: Site, node: ast.expr) -> Iterator[Edit]:
    text = site.source.of(node, SUM)
    for other in site.survey.inside(site.function):
        is_fed = other is site or (site.writes & other.reads and node is site.value)
        if is_fed and isinstance(entry := other.target, ast.Subscript):
            old = site.source.of(entry)
            edit = site.change(node, f"{text} - {old}", "old-value", 1.9, entry=site.quote(entry))
            is_discounted = (
                "gamma" in site.roles_read and binding(site.source.parents[node]) == PRODUCT
            )
            yield from [edit.costing(1.5 * (is_discounted and bool(dotted(node))))] * (
                old not in text
            )
    for name in vocabulary.usable(site, node):
        is_lost = site.is_idle(name) or (
            site.family(name) == "reward" and "gamma" in site.roles_read
        )
        is_number = site.kind_of(name) == "float" or (
            site.survey.is_planner and "array" in site.kind_of(name)
        )
        if is_number and site.family(name) != "rate" and is_lost:
            facts, cost = vocabulary.wanted(site, name), 2.1 + 2 * (name in site.reads)
            yield site.change(node, f"{name} + {text}", "term", cost, **facts)
            yield site.change(node, f"{text} - {name}", "old-value", cost + 0.3, entry=name)
    for reward in vocabulary.unused_entries(site, node) if "gamma" in site.roles_read else ():
        yield site.change(node, f"{reward} + {text}", "term", 1.4, new=reward)
    epsilon = site.named("epsilon")
    if epsilon in site.reads and binding(node) == SUM and (size := vocabulary.n_actions(site)):
        cost = 1.0 if names_in(node) == {epsilon} else 1.8
        yield site.change(node, f"{text} + {epsilon} / {size}", "greedy-share", cost)
