"""Small edits to calculations and conditions: an operator, a bracket, a factor or a term."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations

from grader.repair import names, roles
from grader.repair.edits import Edit, Splice
from grader.repair.sites import Site
from grader.repair.source import NOT, POWER, PRODUCT, SIGN, SUM, binding, called, dotted

_SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Pow: "**",
    ast.BitXor: "^",
    ast.MatMult: "@",
    ast.And: "and",
    ast.Or: "or",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.Mod: "%",
}
_MEANT = {
    "+": {"-": 1.5, "*": 2.4},
    "-": {"+": 1.5},
    "*": {"+": 2.4, "/": 2.6, "**": 2.6, "@": 3.4},
    "/": {"*": 2.2},
    "//": {"/": 1.0},
    "**": {"*": 2.2},
    "^": {"**": 0.5},
    "@": {"*": 2.5},
    "and": {"or": 1.2},
    "or": {"and": 2.0},
    "<": {">": 1.1, "<=": 1.8, ">=": 2.8},
    ">": {"<": 1.1, ">=": 1.8, "<=": 2.8},
    "<=": {">": 1.2, "<": 1.8, ">=": 2.6},
    ">=": {"<": 1.2, ">": 1.8, "<=": 2.6},
    "==": {"!=": 1.6, ">=": 2.6},
    "!=": {"==": 1.6},
    "in": {"not in": 1.4},
    "not in": {"in": 1.4},
    "is": {"==": 1.6, "is not": 1.8},
    "is not": {"is": 1.8},
    "=": {"+=": 1.2, "*=": 3.0},
    "+=": {"=": 1.3, "-=": 2.2},
    "-=": {"+=": 1.0, "*=": 2.0},
    "*=": {"+=": 2.4, "=": 2.8},
}
"""For each operator, the others that may have been meant, with the cost of the edit."""


def edits(site: Site) -> Iterator[Edit]:
    yield from _assignment(site)
    for node in site.nodes:
        if isinstance(node, ast.BinOp):
            yield from _binary(site, node)
            yield from _brackets(site, node)
        if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            yield from _condition(site, node)
            yield from _whole_number(site, node) if _counts(site, node) else _quantity(site, node)


def _operators(
    site: Site, node: ast.AST, left: ast.AST, right: ast.AST, symbol: str, kind: str
) -> Iterator[Edit]:
    start, end = site.source.span(left)[1], site.source.span(right)[0]
    found = re.search(re.escape(symbol).replace(r"\ ", r"\s+"), site.source.text[start:end])
    for other, cost in _MEANT.get(symbol, {}).items() if found else ():
        assert found
        one = Splice(start + found.start(), start + found.end(), other)
        facts = {"old": site.quote(node), "symbol": symbol, "meant": other}
        yield Edit(site.source.name, (one,), kind, cost, (one.start,), facts)


def _assignment(site: Site) -> Iterator[Edit]:
    node, target = site.node, site.target
    if not isinstance(node, ast.Assign | ast.AugAssign) or target is None:
        return
    is_number = site.kind(target).startswith(("float", "int", "array"))
    if not (is_number or isinstance(target, ast.Subscript)):
        return
    symbol = _SYMBOLS.get(type(getattr(node, "op", None)), "") + "="
    extra = 1.5 * (site.family(dotted(target)) in ("state", "action", "reward"))
    for edit in _operators(site, target, target, node.value, symbol, "assignment"):
        yield edit.costing(extra)
    if symbol == "=" and dotted(target) and not extra:
        value = f"max({site.source.of(target)}, {site.source.of(node.value)})"
        cost = 1.4 if "abs" in site.calls else 3.2
        yield site.change(node.value, value, "keeps-last", cost, old=site.quote(target))


def _binary(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    symbol, of = _SYMBOLS.get(type(node.op), ""), site.source.of
    yield from _operators(site, node, node.left, node.right, symbol, "operator")
    for kept, dropped in ((node.left, node.right), (node.right, node.left)):
        is_small = isinstance(dropped, ast.Constant) and site.is_index(node)
        cost = 1.4 if is_small else 2.0 if kept is node.left or symbol == "*" else 2.3
        yield site.change(node, of(kept), "extra", cost, old=site.quote(dropped))
    if symbol in ("-", "/", "**"):
        level = binding(node)
        swapped = f"{of(node.right, level)} {symbol} {of(node.left, level + 1)}"
        yield site.change(node, swapped, "order", 1.9)


def _terms(node: ast.expr) -> list[tuple[str, ast.expr]]:
    """A sum's terms, each with its sign."""
    if isinstance(node, ast.BinOp) and binding(node) == SUM:
        return [*_terms(node.left), (_SYMBOLS.get(type(node.op), "+"), node.right)]
    return [("+", node)]


def _sum(terms: list[tuple[str, str]]) -> str:
    return " ".join(f"{sign} {text}" for sign, text in terms).removeprefix("+ ")


def _brackets(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """A factor reaches over more terms, over fewer, or over another one."""
    of, parent = site.source.of, site.source.parents[node]
    if isinstance(node.op, ast.Mult) and len(inner := _terms(node.right)) > 1:
        factor, texts = of(node.left, PRODUCT), [(sign, of(one, PRODUCT)) for sign, one in inner]
        for first, last in combinations(range(len(texts) + 1), 2):
            if last - first < len(texts) and (texts[first][0] == "+" or last - first == 1):
                reached = _sum([("+", texts[first][1]), *texts[first + 1 : last]])
                term = f"{factor} * {reached if last - first == 1 else f'({reached})'}"
                text = _sum([*texts[:first], (texts[first][0], term), *texts[last:]])
                yield site.change(node, text, "brackets", 1.9)
    is_inner = binding(parent) == SUM and getattr(parent, "left", None) is node
    if binding(node) == SUM and not is_inner:
        yield from _wider(site, node)
    if binding(node) == PRODUCT and binding(node.right) == PRODUCT:
        symbol = _SYMBOLS.get(type(node.op))
        yield site.change(
            node, f"{of(node.left, PRODUCT)} {symbol} {of(node.right)}", "brackets", 2.6
        )


def _wider(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    of, terms = site.source.of, _terms(node)
    texts = [(sign, of(one, PRODUCT)) for sign, one in terms]
    for first, (sign, term) in enumerate(terms):
        if not (isinstance(term, ast.BinOp) and binding(term) == PRODUCT):
            continue
        factor, symbol = of(term.left, PRODUCT), _SYMBOLS.get(type(term.op))
        if symbol == "/" and first:
            text = f"({_sum([*texts[:first], (sign, factor)])}) / {of(term.right, SIGN)}"
            yield site.change(node, _sum([("+", text), *texts[first + 1 :]]), "brackets", 2.2)
        for last in range(first + 2, len(terms) + 1) if symbol == "*" else ():
            reached = _sum([("+", of(term.right, SUM)), *texts[first + 1 : last]])
            text = _sum([*texts[:first], (sign, f"{factor} * ({reached})"), *texts[last:]])
            yield site.change(node, text, "brackets", 1.6)
        for other in range(len(terms)) if symbol == "*" else ():
            moved = [
                (sign, of(term.right, PRODUCT)) if n == first else texts[n]
                for n in range(len(terms))
            ]
            moved[other] = moved[other][0], f"{factor} * {moved[other][1]}"
            if other != first:
                yield site.change(node, _sum(moved), "misplaced-factor", 2.1, old=factor)


def _condition(site: Site, node: ast.expr) -> Iterator[Edit]:
    of, parent = site.source.of, site.source.parents[node]
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        symbol = _SYMBOLS[type(node.ops[0])]
        yield from _operators(site, node, node.left, node.comparators[0], symbol, "comparison")
    elif isinstance(node, ast.BoolOp):
        yield from _connective(site, node)
    elif isinstance(node, ast.UnaryOp):
        kind = "negated" if isinstance(node.op, ast.Not) else "sign"
        yield site.change(node, of(node.operand), kind, 1.8)
    elif isinstance(node, ast.IfExp):
        for kept in (node.body, node.orelse):
            yield site.change(node, of(kept), "extra-condition", 2.2, old=site.quote(node.test))
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield site.change(node, str(not node.value), "negated", 1.8)
    is_test = getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp)
    if is_test and not isinstance(node, ast.Compare | ast.UnaryOp | ast.Constant):
        yield site.change(node, f"not {of(node, NOT)}", "negated", 1.9)
    if site.family(name := dotted(node)) == "flag":
        for other in names.distinct(site, "flag"):
            if other not in site.reads and roles.DONE not in site.scope.roles.get(name or "", ()):
                facts, cost = names.wanted(site, other), 1.4 - names.bonus(site, other)
                yield site.change(node, f"{name} or {other}", "missing-flag", cost, **facts)


def _connective(site: Site, node: ast.BoolOp) -> Iterator[Edit]:
    symbol = _SYMBOLS[type(node.op)]
    yield from _operators(site, node, node.values[0], node.values[1], symbol, "operator")
    for dropped in node.values:
        rest = (site.source.of(one, binding(node)) for one in node.values if one is not dropped)
        facts = names.meaning(site, dotted(dropped) or "") | {"old": site.quote(dropped)}
        cost = 1.0 if facts["role"] == roles.TRUNCATED else 1.5
        yield site.change(node, f" {symbol} ".join(rest), "extra-condition", cost, **facts)


def _counts(site: Site, node: ast.expr) -> bool:
    """Whether a whole number belongs in the node's place."""
    parent = site.source.parents[node]
    is_exponent = binding(parent) == POWER and getattr(parent, "right", None) is node
    is_bound = called(parent) in ("randint", "randrange", "integers", "choice")
    is_whole = site.kind(node) == "int" or called(node) == "len"
    return site.is_index(node) or is_exponent or is_bound or is_whole


def _whole_number(site: Site, node: ast.expr) -> Iterator[Edit]:
    """Off by one."""
    parent = site.source.parents[node]
    if isinstance(node, ast.Constant) and type(node.value) is int:
        for step in (-1, 1):
            yield site.change(
                node, str(node.value + step), "off-by-one", 1.8, old=site.quote(parent)
            )
        return
    is_part = binding(parent) == SUM or getattr(parent, "func", None) is node
    is_number = (
        site.kind(node) == "int" or isinstance(node, ast.BinOp) or called(node) in ("len", "min")
    )
    if is_number and not is_part and site.family(dotted(node)) not in ("state", "action"):
        for sign in "+-":
            yield site.change(node, f"{site.source.of(node, SUM)} {sign} 1", "off-by-one", 2.0)


def _quantity(site: Site, node: ast.expr) -> Iterator[Edit]:
    """A missing factor or term, for a node that is a term of a sum or a whole right-hand side."""
    parent, of = site.source.parents[node], site.source.of
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        for number in {0: ["1"], 1: ["0"]}.get(node.value, ["0"]):  # type: ignore[arg-type]
            yield site.change(node, number, "number", 2.2)
        if node.value == 0 and not isinstance(parent, ast.BinOp):
            yield site.change(node, '-float("inf")', "number", 2.0)
        return
    is_whole = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.IfExp)
    is_whole |= getattr(parent, "elt", None) is node
    if site.family(dotted(node)) == "rate" and not is_whole:
        yield site.change(node, f"1 - {of(node)}", "complement", 2.0)
    if not _is_number(site, node) or getattr(parent, "test", None) is node:
        return
    if is_whole or isinstance(parent, ast.BinOp):
        yield from _factors(site, node, 0.7 * (binding(parent) == PRODUCT))
    if is_whole or (binding(parent) == PRODUCT and dotted(node) not in site.names_of("rate")):
        yield from _missing_terms(site, node)


def _is_number(site: Site, node: ast.expr) -> bool:
    if dotted(node):
        return site.kind(node).startswith(("float", "array"))
    plain = isinstance(node, ast.BinOp | ast.Subscript | ast.Call)
    return plain and called(node) not in ("step", "reset", "sample", "randint", "argmax", "int")


def _factors(site: Site, node: ast.expr, extra: float) -> Iterator[Edit]:
    text, kinds = site.source.of(node, PRODUCT), site.scope.kinds
    numbers = [one for one in names.usable(site, node) if kinds[one].startswith(("float", "array"))]
    idle = [one for one in numbers if not site.family(one) and site.survey.is_idle(site, one)]
    for name in (*names.distinct(site, "rate"), *idle):
        cost = (2.9 if name in site.reads else 2.4) + extra - 1.5 * names.bonus(site, name)
        yield site.change(node, f"{name} * {text}", "factor", cost, **names.wanted(site, name))
    for role, name, splices in names.borrowed_rates(site):
        facts = {"wanted_role": role, "wanted_value": f"{site.survey.parameters[role]:g}"}
        yield names.together(
            site.change(node, f"{name} * {text}", "factor", 2.4 + extra, **facts), splices
        )
    if "epsilon" in site.roles_read and (size := site.named(roles.N_ACTIONS)):
        yield site.change(node, f"{text} / {size}", "divisor", 2.0, **names.wanted(site, size))
    if not extra and (flag := site.named(roles.TERMINATED)):
        yield site.change(
            node, f"{text} * (not {flag})", "past-the-end", 2.6 - names.bonus(site, flag)
        )
    yield from _discounts(site, node)


def _discounts(site: Site, node: ast.expr) -> Iterator[Edit]:
    """A return over several steps needs a power of gamma."""
    gamma, loop = site.named("gamma"), site.loop
    counter = dotted(loop.target) if isinstance(loop, ast.For) else None
    powers = [site.named("n"), counter if counter in site.reads else None]
    if isinstance(loop, ast.For) and counter in powers and len(getattr(loop.iter, "args", ())) > 1:
        powers.append(f"({counter} - {site.source.of(loop.iter.args[0], PRODUCT)})")  # type: ignore[attr-defined]
    for power in filter(None, powers if gamma else ()):
        is_gamma = "gamma" in site.scope.roles.get(dotted(node) or "", ())
        text = f"{gamma}**{power}" + ("" if is_gamma else f" * {site.source.of(node, PRODUCT)}")
        yield site.change(node, text, "power", 1.3 if is_gamma else 2.5)


def _missing_terms(site: Site, node: ast.expr) -> Iterator[Edit]:
    text, kinds = site.source.of(node, SUM), site.scope.kinds
    if isinstance(site.target, ast.Subscript):
        entry = site.source.of(site.target)
        yield site.change(
            node, f"{text} - {entry}", "old-value", 2.2, entry=site.quote(site.target)
        )
    for name in names.usable(site, node):
        if (
            kinds[name] == "float"
            and site.family(name) != "rate"
            and site.survey.is_idle(site, name)
        ):
            yield site.change(node, f"{name} + {text}", "term", 1.8, **names.wanted(site, name))
    epsilon, size = site.named("epsilon"), site.named(roles.N_ACTIONS)
    if epsilon in site.reads and size and binding(node) == SUM:
        yield site.change(node, f"{text} + {epsilon} / {size}", "greedy-share", 1.8)
    if binding(node) == SUM and "abs" not in site.calls and isinstance(node.op, ast.Sub):  # type: ignore[attr-defined]
        yield site.change(node, f"abs({site.source.of(node)})", "absolute", 2.6)
