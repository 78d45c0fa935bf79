"""Small edits to how far a factor or a divisor reaches."""

import ast
from collections.abc import Iterator
from itertools import combinations

from grader.repair.program.edits import Edit
from grader.repair.program.sites import Site
from grader.repair.program.source import PRODUCT, SIGN, SUM, SYMBOLS, binding, dotted


def edits(site: Site) -> Iterator[Edit]:
    for node in (one for one in site.nodes if isinstance(one, ast.BinOp)):
        yield from (*_narrower(site, node), *_discounted_reward(site, node), *_wider(site, node))


def _terms(node: ast.expr) -> list[tuple[str, ast.expr]]:
    """A sum's terms, each with its sign."""
    if isinstance(node, ast.BinOp) and binding(node) == SUM:
        return [*_terms(node.left), (SYMBOLS.get(type(node.op), "+"), node.right)]
    return [("+", node)]


def _sum(terms: list[tuple[str, str]]) -> str:
    return " ".join(f"{sign} {text}" for sign, text in terms).removeprefix("+ ")


def _narrower(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """A factor or a divisor reaches over fewer terms."""
    of, symbol = site.source.of, SYMBOLS.get(type(node.op))
    if symbol == "*" and len(inner := _terms(node.right)) > 1:
        factor, texts = of(node.left, PRODUCT), [(sign, of(one, PRODUCT)) for sign, one in inner]
        extra = -0.6 * ("gamma" in site.scope.roles.get(dotted(node.left) or "", ()))
        for first, last in combinations(range(len(texts) + 1), 2):
            if last - first < len(texts) and (texts[first][0] == "+" or last - first == 1):
                reached = _sum([("+", texts[first][1]), *texts[first + 1 : last]])
                term = f"{factor} * {reached if last - first == 1 else f'({reached})'}"
                text = _sum([*texts[:first], (texts[first][0], term), *texts[last:]])
                yield site.change(node, text, "brackets", 2.1 + extra)
    if symbol in ("*", "/") and binding(node.left) == SUM:
        yield site.change(node, f"{of(node.left)} {symbol} {of(node.right, SIGN)}", "brackets", 2.2)
    if binding(node) >= SUM and isinstance(node.right, ast.BinOp) and symbol in ("-", "/"):
        yield site.change(node, f"{of(node.left, SUM)} {symbol} {of(node.right)}", "brackets", 2.4)


def _discounted_reward(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """Gamma multiplies a sum of two terms, which only the next state's value should get."""
    of, terms = site.source.of, _terms(node.right)
    if isinstance(node.op, ast.Mult) and len(terms) == 2 and terms[1][0] == "+":
        for factor, rest in _factorings(site, node.left):
            texts = [of(one, PRODUCT) for _, one in terms]
            for place in (1, 0) if "gamma" in site.scope.roles.get(factor, ()) else ():
                inner = " + ".join(f"{factor} * " * (n == place) + t for n, t in enumerate(texts))
                text = f"{rest} * ({inner})" if rest else inner
                yield site.change(node, text, "brackets", 1.5 - 0.8 * place)


def _wider(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """A factor reaches over more terms, or over another one."""
    of, terms, parent = site.source.of, _terms(node), site.source.parents[node]
    if len(terms) == 1 or (binding(parent) == SUM and getattr(parent, "left", None) is node):
        return
    texts = [(sign, of(one, PRODUCT)) for sign, one in terms]
    for at, (sign, term) in enumerate(terms):
        if not (isinstance(term, ast.BinOp) and binding(term) >= PRODUCT):
            continue
        symbol, before, after = SYMBOLS.get(type(term.op)), texts[:at], texts[at + 1 :]
        if symbol == "/" and at:
            text = f"({_sum([*before, (sign, of(term.left, PRODUCT))])}) / {of(term.right, SIGN)}"
            yield site.change(node, _sum([("+", text), *after]), "brackets", 1.9)
        for count in range(1, len(after) + 1) if symbol in ("*", "**") else ():
            reached = _sum([("+", of(term.right, SUM)), *after[:count]])
            text = f"{of(term.left, binding(term))} {symbol} ({reached})"
            yield site.change(node, _sum([*before, (sign, text), *after[count:]]), "brackets", 1.6)
        for factor, rest in _factorings(site, term) if symbol == "*" else ():
            bare = [*before, (sign, rest), *after]
            weight = 0.9 if site.survey.is_planner and not site.family(factor) else 2.0
            yield site.change(node, f"{factor} * ({_sum(bare)})", "brackets", weight + at / 10)
            for other, (its_sign, text) in enumerate(bare):
                moved = [*bare[:other], (its_sign, f"{factor} * {text}"), *bare[other + 1 :]]
                if other != at:
                    yield site.change(
                        node,
                        _sum(moved),
                        "misplaced-factor",
                        0.9 if _is_recurrence(site, factor, text) else 2.0,
                        old=factor,
                    )


def _is_recurrence(site: Site, factor: str, term: str) -> bool:
    """A return is its reward plus gamma times the return that follows."""
    return "gamma" in site.scope.roles.get(factor, ()) and term in site.writes


def _factorings(site: Site, node: ast.expr) -> Iterator[tuple[str, str]]:
    """Each named factor of a product, with the product of the others."""
    factors: list[ast.expr] = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        factors.insert(0, node.right)
        node = node.left
    for factor in filter(dotted, factors := [node, *factors]):
        others = (site.source.of(one, PRODUCT) for one in factors if one is not factor)
        yield site.source.of(factor), " * ".join(others)
