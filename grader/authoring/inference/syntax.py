"""Questions about a syntax tree that need no knowledge of the rest of the file."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grader.inside.effects import callee
from grader.repair.program.source import called


class Parameter(NamedTuple):
    name: str
    default: ast.expr | None
    function: ast.FunctionDef
    by_keyword: bool = False


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (inner for node in nodes for inner in ast.walk(node))


def calls(nodes: Iterable[ast.AST], *names: str) -> bool:
    """Whether any of the nodes is a call of a function or method with one of these names."""
    return any(called(node) in names for node in nodes)


def has_a_loop(nodes: Iterable[ast.AST]) -> bool:
    return any(isinstance(node, ast.For | ast.While) for node in nodes)


def steps_a_world(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(world, "step"), [_]):
            return callee(world) != "self"
    return False


def iterates_over_outcomes(node: ast.AST) -> bool:
    """As `for probability, next_state, reward, done in ...` does."""
    is_a_loop = isinstance(node, ast.For | ast.comprehension)
    return is_a_loop and len(getattr(getattr(node, "target", None), "elts", ())) > 2


def assigned(nodes: Iterable[ast.AST]) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target with its value. `a, b = 1, 2` gives two pairs, and `a += 1` gives `a + 1`."""
    for node in nodes:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                yield from zip(targets, values, strict=False)
            case ast.Assign(targets, value):
                yield from ((target, value) for target in targets)
            case ast.AnnAssign(target, _, ast.expr() as value):
                yield target, value
            case ast.AugAssign(target, sign, value):
                yield target, ast.BinOp(target, sign, value)


def looked_up(node: ast.AST) -> tuple[ast.expr, str, ast.expr | None] | None:
    """The dict, the key and any default, in `options["key"]` or `options.get("key", default)`."""
    match node:
        case ast.Subscript(holder, ast.Constant(str(key))):
            return holder, key, None
        case ast.Call(ast.Attribute(holder, "get" | "pop"), [ast.Constant(str(key)), *default]):
            return (
                holder,
                key,
                default[0] if default else ast.copy_location(ast.Constant(None), node),
            )
    return None


def fields(kind: ast.ClassDef) -> dict[str, ast.expr | None]:
    """The variables of a class's body, such as those of a dataclass, with their values."""
    declared = (one for one in kind.body if isinstance(one, ast.AnnAssign))
    found: dict[str, ast.expr | None] = {callee(one.target): None for one in declared}
    return found | {callee(target): value for target, value in assigned(kind.body)}


def parameters(function: ast.FunctionDef) -> list[Parameter]:
    """Without `self`, and with each key that it reads from its `**kwargs`."""
    given = function.args
    plain = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(plain) - len(given.defaults)) + given.defaults
    found = [Parameter(one.arg, d, function) for one, d in zip(plain, defaults, strict=True)]
    keyword = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    found += [Parameter(one.arg, default, function, True) for one, default in keyword]
    if given.kwarg:
        reads = filter(None, map(looked_up, ast.walk(function)))
        keys = {key: default for holder, key, default in reads if callee(holder) == given.kwarg.arg}
        found += [Parameter(key, default, function, True) for key, default in keys.items()]
    return [one for one in found if one.name not in ("self", "cls")]


def returned(function: ast.FunctionDef) -> list[ast.expr]:
    """The items of what its last `return` gives; none if it returns nothing."""
    inner = [n for n in walk(function.body) if isinstance(n, ast.FunctionDef)]
    nested = set(walk(inner))
    returns = [n for n in walk(function.body) if isinstance(n, ast.Return) and n not in nested]
    values = [one.value for one in returns if one.value and ast.unparse(one.value) != "None"]
    last = max(values, key=lambda one: one.lineno, default=None)
    return list(last.elts) if isinstance(last, ast.Tuple) else [last] if last else []
