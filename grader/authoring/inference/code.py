"""What a solution's text defines, what calls what, and with which values."""

import ast
import builtins
import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeGuard

from grader.authoring.inference.index import Definition, Index
from grader.authoring.inference.roles import role
from grader.authoring.inference.solution import Module
from grader.authoring.inference.syntax import Parameter, parameters, walk
from grader.inside.effects import callee

UNKNOWN: Any = object()

_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


@dataclass(frozen=True, eq=False)
class Code:
    """A file of the solution. A name means its last definition above the line `until`."""

    module: Module
    support: Sequence[Module]
    until: float = math.inf
    beside: Sequence[Module] = ()
    """The files of the solution's folder, whether or not it imports them."""

    @cached_property
    def course(self) -> list[Module]:
        known = (self.module, *self.support)
        paths = {one.path.resolve() for one in known}
        return [*known, *(one for one in self.beside if one.path.resolve() not in paths)]

    @cached_property
    def definitions(self) -> list[Definition]:
        return [node for node in self.module.body if isinstance(node, Definition)]

    @property
    def index(self) -> Index:
        return self.module.index

    def namesakes(self, name: str) -> Sequence[Definition]:
        return self.index.definitions.get(name, ())

    def named(self, name: str) -> Definition | None:
        own = self.namesakes(name)
        above = [one for one in own if one.lineno < self.until]
        given = (one for module in self.support for one in module.index.definitions.get(name, ()))
        return next(iter([*reversed(above), *own, *given]), None)

    def is_own(self, node: ast.AST) -> bool:
        return node in self.index.own

    def lineage(self, owner: ast.ClassDef) -> list[ast.ClassDef]:
        """The class, and then those that it inherits from."""
        found = [owner]
        for one in found:  # The list grows as bases are found.
            above = Code(self.module, self.support, one.lineno) if self.is_own(one) else self
            bases = (above.named(callee(base)) for base in one.bases)
            found += [b for b in bases if isinstance(b, ast.ClassDef) and b not in found]
        return found

    def methods(self, owner: ast.ClassDef | None) -> dict[str, ast.FunctionDef]:
        """Inherited ones, and those that are attached later, included."""
        found: dict[str, ast.FunctionDef] = {}
        for one in reversed(self.lineage(owner) if owner else []):
            found |= {node.name: node for node in one.body if isinstance(node, ast.FunctionDef)}
            found |= self.index.attached.get(one.name, {})
        return found

    def constructors(self, owner: ast.ClassDef) -> list[ast.FunctionDef]:
        bodies = (node for one in self.lineage(owner) for node in one.body)
        found = [n for n in bodies if isinstance(n, ast.FunctionDef) and n.name == "__init__"]
        return found or [_of_dataclass(self.lineage(owner))]

    def constructor_parameters(self, owner: ast.ClassDef) -> list[Parameter]:
        """With those of its bases, as long as it passes `*args` or `**kwargs` on."""
        found: dict[str, Parameter] = {}
        by_keyword = False
        for function in self.constructors(owner):
            for one in parameters(function):
                found.setdefault(one.name, one._replace(by_keyword=one.by_keyword or by_keyword))
            if not (function.args.kwarg or function.args.vararg):
                break
            by_keyword |= not function.args.vararg
        return list(found.values())

    def called_by(self, node: ast.AST, owner: ast.ClassDef | None) -> Iterator[ast.FunctionDef]:
        """The solution's functions, and the methods of `owner`, that a piece of code refers to."""
        methods = self.methods(owner)
        for inner in ast.walk(node):
            match inner:
                case ast.Attribute(ast.Name(holder), name) if name in methods and is_agent(holder):
                    yield methods[name]
                case ast.Attribute(ast.Call(ast.Name("super")), name) if owner:
                    bases = (self.methods(base) for base in self.lineage(owner)[1:])
                    yield from (base[name] for base in bases if name in base)
                case ast.Name(name, ast.Load()) | ast.Call(ast.Attribute(ast.Name(), name)):
                    match self.named(name):
                        case ast.FunctionDef() as function:
                            yield function
                        case ast.ClassDef() as kind if not self.is_world(kind):
                            is_base = owner and kind in self.lineage(owner)
                            yield from () if is_base else self.methods(kind).values()

    def reach(
        self, functions: Iterable[ast.FunctionDef], owner: ast.ClassDef | None = None
    ) -> list[ast.FunctionDef]:
        """These, and all that they call."""
        found = list(functions)
        for function in found:  # The list grows as calls are found.
            nodes = (*function.args.defaults, *function.body)
            called = (one for node in nodes for one in self.called_by(node, owner))
            found += [one for one in dict.fromkeys(called) if one not in found]
        return found

    def stores(self, method: ast.FunctionDef, owner: ast.ClassDef) -> bool:
        """Whether it may change anything, unlike a method that only works out a number."""
        nodes = list(walk(self.reach([method], owner)))
        targets = (one for one in nodes if isinstance(one, ast.Subscript | ast.Attribute))
        commands = (one.value for one in nodes if isinstance(one, ast.Expr))
        return any(isinstance(one.ctx, ast.Store) for one in targets) or any(
            isinstance(one, ast.Call) for one in commands
        )

    def is_world(self, kind: ast.ClassDef) -> bool:
        methods = self.methods(kind)
        return "reset" in methods and "step" in methods and len(parameters(methods["step"])) < 2

    def globals_read(self, functions: Iterable[ast.FunctionDef]) -> list[str]:
        """The file's variables that these functions read."""
        found: dict[str, None] = {}
        for function in filter(self.is_own, functions):
            inside = list(ast.walk(function))
            names = [node for node in inside if isinstance(node, ast.Name)]
            local = {node.arg for node in inside if isinstance(node, ast.arg)}
            local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
            local |= {node.name for node in inside if isinstance(node, Definition)}
            local -= {name for n in inside if isinstance(n, ast.Global) for name in n.names}
            found |= dict.fromkeys(node.id for node in names if node.id not in local)
        return [
            name for name in found if not (name in self.index.not_variables or self.named(name))
        ]

    def given_to(self, called: str, parameter: Parameter) -> Any:
        """The plain value that the solution passes for a parameter, or else its default."""
        values = (self.value(one, one.lineno) for one in self.passed_to(called, parameter))
        return next((value for value in values if value is not UNKNOWN), UNKNOWN)

    def passed_to(self, called: str, parameter: Parameter) -> Iterator[ast.expr]:
        """What each call passes for a parameter, and then its default."""
        names = [one.name for one in parameters(parameter.function)]
        for call in self.calls_of(called):
            passed = dict(zip(names, call.args, strict=False))
            passed |= {str(one.arg): one.value for one in call.keywords}
            yield from filter(None, [passed.get(parameter.name)])
        yield from filter(None, [parameter.default])

    def restated(self, node: ast.expr) -> str | None:
        """The expression as an adapter can write it, if it is made of plain values, lists, and
        the file's own functions and classes."""
        if (value := self.value(node, node.lineno)) is not UNKNOWN:
            return repr(value)
        match node:
            case ast.Name(name) if self.namesakes(name):
                return f"student.{name}"
            case ast.Name(name) if given := self._assigned_above(name, node.lineno):
                return self.restated(given)
            case ast.List(items) | ast.Tuple(items):
                listed = self._all_restated([("", one) for one in items])
                form = "({},)" if isinstance(node, ast.Tuple) and items else "[{}]"
                return None if listed is None else form.format(listed)
            case ast.Call(ast.Name(name), values, keywords) if self.namesakes(name):
                pairs = [("", one) for one in values]
                pairs += [(f"{one.arg}=" if one.arg else "**", one.value) for one in keywords]
                listed = self._all_restated(pairs)
                return None if listed is None else f"student.{name}({listed})"
        return None

    def _all_restated(self, pairs: list[tuple[str, ast.expr]]) -> str | None:
        texts = [lead + text for lead, one in pairs if (text := self.restated(one))]
        return ", ".join(texts) if len(texts) == len(pairs) else None

    def _assigned_above(self, name: str, line: float) -> ast.expr | None:
        values = (one.value for one in self.index.assignments.get(name, ()) if one.value)
        return next((one for one in reversed(list(values)) if one.lineno < line), None)

    def calls_of(self, name: str) -> Sequence[ast.Call]:
        return self.index.calls.get(name, ())

    def value(self, node: ast.AST | None, line: float = math.inf) -> Any:
        """The number, string or flag that an expression on this line stands for, or `UNKNOWN`."""
        match node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), operand) if is_number(value := self.value(operand, line)):
                return -value
            case ast.Call(ast.Name("int" | "float" as kind), [inner]):
                value = self.value(inner, line)
                return getattr(builtins, kind)(value) if is_number(value) else UNKNOWN
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return _worked_out(sign, self.value(left, line), self.value(right, line))
            case ast.Name(name) if given := self._assigned_above(name, line):
                return self.value(given, given.lineno)
        return UNKNOWN

    def entry(self, key: str) -> Any:
        """The value that the course first gives to the setting of this name."""
        for module in self.course:
            for settings in module.index.settings:
                if value := settings.get(key):
                    return Code(module, ()).value(value, value.lineno)
        return UNKNOWN


def is_agent(name: str) -> bool:
    return name == "self" or role(name) == "agent"


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _worked_out(sign: ast.operator, left: Any, right: Any) -> Any:
    try:
        known = is_number(left) and is_number(right)
        return _ARITHMETIC[type(sign)](left, right) if known else UNKNOWN
    except (ArithmeticError, ValueError):
        return UNKNOWN


def _of_dataclass(lineage: Sequence[ast.ClassDef]) -> ast.FunctionDef:
    """The constructor that `@dataclass` would write. Any other class has no parameters."""
    decorated = [one for one in reversed(lineage) if one.decorator_list]
    fields = [n for one in decorated for n in one.body if isinstance(n, ast.AnnAssign)]
    names = {ast.unparse(one.target): one.value for one in fields}
    listed = "".join(f", {n}={ast.unparse(v)}" if v else f", {n}" for n, v in names.items())
    body = "".join(f"\n    self.{name} = {name}" for name in names) or " pass"
    (made,) = ast.parse(f"def __init__(self{', *' * bool(names)}{listed}):{body}").body
    ast.increment_lineno(made, lineage[0].lineno)
    assert isinstance(made, ast.FunctionDef)
    return made
