"""Reads from a learner's text how its alpha, epsilon or gamma goes, as a schedule's formula."""

import ast
import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.authoring.inference.code import is_number
from grader.authoring.inference.formulas import PREVIOUS, SIGNS, Unreadable, repeated, tidy
from grader.authoring.inference.roles import STEP, role
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.syntax import (
    assigned,
    calls,
    looked_up,
    parameters,
    returned,
    steps_a_world,
)
from grader.inside.effects import callee

ONCE, EPISODE, STEP_COUNT = "once", "episode", "step"
_FUNCTIONS = {"maximum": "max", "minimum": "min"} | {
    name: name for name in ("max", "min", "exp", "log", "log10", "sqrt")
}
_COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=="}
_DEEPEST = 12


class _Change(NamedTuple):
    value: ast.expr
    every: str
    guard: ast.expr | None


class Rates:
    def __init__(
        self,
        subject: Subject,
        given: Mapping[str, str],
        called: Sequence[tuple[ast.FunctionDef, str]],
    ) -> None:
        """`given` has the formula of each name that the adapter sets. `called` has each function
        that it calls, and how often."""
        self._subject, self._given = subject, dict(given)
        self._changes: dict[str, list[_Change]] = defaultdict(list)
        self._counters: dict[str, tuple[str, ast.expr]] = {}
        self._seen: set[ast.FunctionDef] = set()
        for function, every in called:
            self._read(function, every)

    def formula(self, rate: str) -> str | None:
        """None if the code has no such variable. Raises `Unreadable`."""
        keys = [key for key in self._changes if self._role(key.removeprefix("self.")) == rate]
        keys = [key for key in keys if self._is_telling(key.removeprefix("self."))]
        keys.sort(key=lambda key: not self._varies(key))
        named = [name for name in self._given if self._given[name] == rate or role(name) == rate]
        unset = sorted(word for word in self._subject.words if role(word) == rate and len(word) > 1)
        for key in (*keys, *named, *unset):
            return tidy(self._variable(key, {}, 0))
        return None

    def written_alphas(self) -> Iterator[str]:
        """For code with no variable for alpha: one over what it divides a table's change by."""
        for node in self._subject.nodes:
            match node:
                case ast.AugAssign(ast.Subscript(), ast.Add(), ast.BinOp(_, ast.Div(), divisor)):
                    with contextlib.suppress(Unreadable):
                        yield tidy(f"1 / {self._text(divisor, {}, 0)}")

    def _role(self, name: str) -> str | None:
        return role(name) or self._given.get(name)

    def _is_telling(self, name: str) -> bool:
        """`e` is epsilon only if the adapter says so, as `E` may be the traces."""
        return len(name) > 1 or name in self._given

    def _varies(self, key: str) -> bool:
        changes = self._changes[key]
        return any(one.every != ONCE and not _key(one.value) for one in changes)

    def _read(self, function: ast.FunctionDef, every: str) -> None:
        if function not in self._seen:
            self._seen.add(function)
            self._read_block(function.body, every, None)

    def _read_block(self, block: list[ast.stmt], every: str, guard: ast.expr | None) -> None:
        for node in block:
            match node:
                case ast.For() | ast.While():
                    self._read_block(node.body, self._inside(node, every), guard)
                case ast.If(test) if every == STEP_COUNT and _is_the_end(test):
                    self._read_block(node.body, EPISODE, guard)
                    self._read_block(node.orelse, every, guard)
                case ast.If(test):
                    self._read_block(node.body, every, test)
                    self._read_block(node.orelse, every, test)
                case ast.With() | ast.Try():
                    self._read_block(node.body, every, guard)
                case _:
                    for target, value in assigned([node]):
                        if key := _key(target):
                            self._changes[key].append(_Change(value, every, guard))
                    for function in self._subject.code.called_by(node, self._subject.owner):
                        self._read(function, every)

    def _inside(self, loop: ast.For | ast.While, every: str) -> str:
        """How often the body of a loop runs."""
        code = self._subject.code
        called = code.reach(code.called_by(loop, self._subject.owner), self._subject.owner)
        nodes = [inner for node in (loop, *called) for inner in ast.walk(node)]
        if not any(map(steps_a_world, nodes)):
            return every
        if not calls(nodes, "reset") or every != ONCE:
            return STEP_COUNT
        if isinstance(loop, ast.For) and isinstance(loop.target, ast.Name):
            inside = (one for one in ast.walk(loop.iter) if isinstance(one, ast.Call))
            counts = [one for one in inside if callee(one.func) in ("range", "trange", "count")]
            for count in counts[:1]:
                has_start = len(count.args) > (callee(count.func) != "count")
                start = count.args[0] if has_start else ast.Constant(0)
                self._counters[loop.target.id] = EPISODE, start
        return EPISODE

    def _variable(self, key: str, scope: Mapping[str, str], depth: int) -> str:
        if key in scope:
            return scope[key]
        if key in self._counters:
            counter, start = self._counters[key]
            return f"({counter} + {self._text(start, {}, depth)})"
        changes = [one for one in self._changes.get(key, ()) if _key(one.value) != key]
        varying = [one for one in changes if one.every != ONCE]
        if not varying:
            return self._start(key, changes, depth)
        formula = PREVIOUS
        for change in varying:
            formula = self._text(change.value, {**scope, key: formula}, depth)
        if PREVIOUS not in formula:
            if varying[-1].guard:
                raise Unreadable
            return formula
        return self._closed(key, formula, self._start(key, changes, depth), varying[0], depth)

    def _start(self, key: str, changes: Sequence[_Change], depth: int) -> str:
        name, code = key.removeprefix("self."), self._subject.code
        first = [one for one in changes if one.every == ONCE]
        if key in self._given:
            return self._given[key]
        if first:
            own = {name: self._given[name]} if name in self._given else {}
            return self._text(first[-1].value, own, depth)
        given = (p for f in self._subject.reach for p in parameters(f) if p.name == name)
        values = [*(code.value(one.default) for one in given), code.value(ast.Name(name))]
        values.append(code.entry(name))
        for value in filter(is_number, values):
            return f"({value!r})"
        raise Unreadable

    def _closed(self, key: str, formula: str, start: str, change: _Change, depth: int) -> str:
        """The value after any number of changes, from the formula for one change."""
        count, bound = change.every, None
        match change.guard:
            case ast.Compare(ast.BinOp(index, ast.Mod(), period), [ast.Eq()], [ast.Constant(0)]):
                at, each = self._text(index, {}, depth), self._text(period, {}, depth)
                before = re.sub(rf"\b{count}\b", "0", at)
                count = f"(({at} - 1) // {each} - ({before} - 1) // {each})"
            case ast.Compare(left, [ast.Gt() | ast.GtE()], [right]) if _key(left) == key:
                bound = self._text(right, {}, depth)
            case ast.expr():
                raise Unreadable
        closed = repeated(ast.parse(formula, mode="eval").body, start, count)
        return f"max({bound}, {closed})" if bound else closed

    def _text(self, node: ast.expr, scope: Mapping[str, str], depth: int) -> str:
        if depth > _DEEPEST:
            raise Unreadable

        def of(inner: ast.expr) -> str:
            return self._text(inner, scope, depth + 1)

        match node:
            case ast.Constant(value) if is_number(value):
                return repr(value)
            case _ if key := _key(node):
                return self._variable(key, scope, depth + 1)
            case ast.Attribute(attr=key):
                return self._variable(key, {}, depth + 1)
            case _ if entry := looked_up(node):
                return self._variable(entry[1], {}, depth + 1)
            case ast.Subscript() if self._is_a_count(node):
                return "visits"
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return f"({of(left)} {SIGNS[type(sign)]} {of(right)})"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(-{of(operand)})"
            case ast.Compare(left, [sign], [right]) if type(sign) in _COMPARISONS:
                return f"({of(left)} {_COMPARISONS[type(sign)]} {of(right)})"
            case ast.IfExp(test, body, otherwise):
                return f"({of(body)} if {of(test)} else {of(otherwise)})"
            case ast.Call(function, arguments, []):
                return self._call(callee(function), list(map(of, arguments)), depth + 1)
        raise Unreadable

    def _call(self, name: str, arguments: list[str], depth: int) -> str:
        match name, arguments:
            case "float", [only]:
                return only
            case (("pow" | "power"), [base, exponent]):
                return f"({base} ** {exponent})"
            case "clip", [value, low, high]:
                return f"min({high}, max({low}, {value}))"
            case _ if name in _FUNCTIONS:
                return f"{_FUNCTIONS[name]}({', '.join(arguments)})"
        for function in self._subject.reach:
            if function.name == name and len(items := returned(function)) == 1:
                scope = dict(
                    zip((one.name for one in parameters(function)), arguments, strict=False)
                )
                return self._text(items[0], scope, depth)
        raise Unreadable

    def _is_a_count(self, entry: ast.Subscript) -> bool:
        """Whether the code adds 1 to entries of the same table."""
        table = ast.unparse(entry).partition("[")[0]
        sums = (one for one in self._subject.nodes if isinstance(one, ast.AugAssign))
        return any(
            ast.unparse(one.target).startswith(f"{table}[") and getattr(one.value, "value", 0) == 1
            for one in sums
        )


def _key(node: ast.expr) -> str | None:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
    return None


def _is_the_end(test: ast.expr) -> bool:
    names = [one.id for one in ast.walk(test) if isinstance(one, ast.Name)]
    is_negated = isinstance(test, ast.UnaryOp)
    return not is_negated and any(role(name, STEP) in ("done", "terminated") for name in names)
