"""What the solution's text says about the size of the course's world."""

import ast
import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grader.authoring.inference.code import Code
from grader.authoring.inference.roles import STEP, role
from grader.authoring.inference.solution import Module
from grader.authoring.inference.subjects import Subject, step_roles
from grader.authoring.inference.syntax import assigned, returned, walk
from grader.inside.effects import callee

_MOST_STATES, _MOST_ACTIONS, _MOST_COORDINATES = 5000, 100, 8
_COUNTING = ("randint", "integers", "choice", "randrange", "range", "arange")
_MAKING = ("zeros", "ones", "full", "empty")
_OTHER_ARRAYS = ("values", "policy", "rewards", "env")


class Sizes(NamedTuple):
    n_states: int | None = None
    n_actions: int | None = None
    coordinates: int = 0
    """How many a state has, if it is a tuple."""


@functools.lru_cache(maxsize=1)  # Every draft of a subject asks.
def of(subject: Subject) -> list[Sizes]:
    """First those that it states, and then those that other numbers in it may be."""
    code = subject.code
    tables = (own for name, own in code.index.assignments.items() if role(name) == "table")
    named_so = (one for own in tables for _, one in _arrays(code, own))
    others = (one for name, one in _arrays(code, subject.nodes) if role(name) not in _OTHER_ARRAYS)
    shape = next(others, ()) or next(named_so, ()) if subject.family != "planner" else ()
    named = dict(_named(subject))
    n_states = shape[0] if len(shape) == 2 else named.get("n_states")
    n_actions = shape[-1] if shape else named.get("n_actions")
    coordinates = len(shape) - 1 if shape[2:] else next(_coordinates(subject), 0)
    stated = Sizes(
        n_states if n_states and 2 < n_states <= _MOST_STATES else None,
        n_actions if n_actions and 1 < n_actions <= _MOST_ACTIONS else None,
        coordinates if 1 < coordinates <= _MOST_COORDINATES else 0,
    )
    counts = sorted(set(_counts(subject)))
    actions = [one for one in counts if one <= _MOST_ACTIONS]
    possible = [stated._replace(n_actions=one) for one in actions]
    possible += [Sizes(many, few) for few in actions for many in counts if few < many]
    return [stated, *possible[:6]]


def _arrays(code: Code, nodes: Iterable[ast.AST]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The name and shape of each that has several axes, whose sizes are written out."""
    for node in nodes:
        match node:
            case ast.Assign([target], ast.Call(maker, [ast.Tuple(sides) | ast.List(sides), *_])):
                shape = tuple(code.value(side, node.lineno) for side in sides)
                is_known = shape[1:] and all(type(one) is int for one in shape)
                if callee(maker) in _MAKING and is_known:
                    yield callee(target), shape


def _named(subject: Subject) -> Iterator[tuple[str | None, int]]:
    """Defaults and globals such as `n_actions=6`."""
    code = subject.code
    values = [(one.name, code.value(one.default)) for one in subject.parameters]
    values += [(name, code.value(ast.Name(name))) for name in code.globals_read(subject.reach)]
    for name in code.globals_read(subject.reach):
        for one in code.index.assignments.get(name, ()) if role(name) == "actions" else ():
            if isinstance(one.value, ast.Tuple | ast.List):
                values.append(("n_actions", len(one.value.elts)))
    return ((role(name), value) for name, value in values if type(value) is int)


def _coordinates(subject: Subject) -> Iterator[int]:
    """From a state that the code unpacks, or that the course's own world starts in."""
    for node in subject.nodes:
        match node:
            case ast.Assign([ast.Tuple(parts)], ast.Name(name)) if role(name, STEP) == "state":
                yield len(parts)
    code = subject.code
    for module in code.course:
        for node in module.body:
            if isinstance(node, ast.ClassDef) and code.is_world(node):
                yield from first_state(code, module, node)
    if any("pair" in step_roles(call) for call in subject.main_calls):
        yield 2  # Code that is given a state and an action as one index may take it apart.


def first_state(code: Code, module: Module, world: ast.ClassDef) -> Iterator[int]:
    """The length of what `reset` returns, or of a tuple that is assigned to it."""
    items = returned(code.methods(world)["reset"])
    has_info = items[1:] and (isinstance(items[1], ast.Dict) or callee(items[1]) == "info")
    values = items[:1] if has_info or not items[1:] else [ast.Tuple(items, ast.Load())]
    pairs = list(assigned(walk(module.body)))
    for value in values:  # The list grows as names are followed.
        if isinstance(value, ast.Tuple):
            yield len(value.elts)
        elif name := callee(value):
            given = (one for target, one in pairs if callee(target) == name)
            values += [one for one in given if one not in values]


def _counts(subject: Subject) -> Iterator[int]:
    """Such as the 9 of `randint(9)`, wherever the course defines it."""
    code = subject.code
    files = [code, *(Code(module, ()) for module in code.support)]
    for node in subject.nodes:
        if isinstance(node, ast.Call) and callee(node.func) in _COUNTING + _MAKING and node.args:
            for side in getattr(node.args[-1], "elts", node.args[-1:]):
                is_inclusive = ast.unparse(node.func) == "random.randint"
                for value in (one.value(side) for one in files):
                    if type(value) is int and 1 < value + is_inclusive <= _MOST_STATES:
                        yield value + is_inclusive
