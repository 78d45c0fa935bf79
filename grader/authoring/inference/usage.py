"""What a variable stands for, by how it is used. It helps where the name says nothing."""

import ast
import re
from collections.abc import Iterator

from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.syntax import assigned, calls, steps_a_world
from grader.inside.effects import callee

_DRAWS = re.compile(r"rand|uniform|flip|binomial")


def role_by_use(subject: Subject, name: str) -> str | None:
    """None unless all of its telling uses agree."""
    copies = (target for target, value in assigned(subject.nodes) if callee(value) == name)
    names = {name, *map(callee, copies)}  # Such as `self.rate = rate`.
    plans = subject.family == "planner"
    uses = (use for node in subject.nodes for use in _uses(node, plans))
    found = {kind for variable, kind in uses if callee(variable) in names - {""}}
    return found.pop() if len(found) == 1 else None


def _uses(node: ast.AST, plans: bool) -> Iterator[tuple[ast.expr, str]]:
    match node:
        case ast.For(iter=ast.Call(ast.Name("range" | "trange"), [count])) if not plans:
            inside = list(ast.walk(node))
            if calls(inside, "reset"):
                yield count, "episodes"
            elif any(map(steps_a_world, inside)):
                yield count, "max_steps"
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            for one, other in ((left, right), (right, left)):
                if plans or (isinstance(other, ast.Call) and _DRAWS.search(callee(other.func))):
                    yield one, "tolerance" if plans else "epsilon"
        case ast.BinOp(left, ast.Mult(), right):
            for one, other in ((left, right), (right, left)):
                if isinstance(other, ast.BinOp) and isinstance(other.op, ast.Sub) and not plans:
                    if not isinstance(other.left, ast.Constant):
                        yield one, "alpha"
                elif isinstance(other, ast.Subscript | ast.Call):
                    yield one, "gamma"
