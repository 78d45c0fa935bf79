"""Formulas for an alpha or an epsilon that changes as training goes on."""

import ast
import functools
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.replay.steps import Steps, occurrences
from reference.model import Floats

FREE = "free"
COUNTERS = ("episode", "step", "visits")

_LONGEST = 400
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.float_power,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "max": lambda *values: functools.reduce(np.maximum, values),
    "min": lambda *values: functools.reduce(np.minimum, values),
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
}


@dataclass(frozen=True)
class Schedule:
    """`episode` and `step` count from 0. `visits` includes the present visit."""

    rate: str
    """Which it is: "alpha" or "epsilon"."""
    formula: str

    @functools.cached_property
    def _tree(self) -> ast.expr:
        if len(self.formula) > _LONGEST:
            raise ValueError(f"it is longer than {_LONGEST} characters")
        try:
            return ast.parse(self.formula.strip(), mode="eval").body
        except SyntaxError as error:
            raise ValueError(f"it is not a formula in Python's notation: {error.msg}") from error

    @functools.cached_property
    def names(self) -> set[str]:
        """The counters and parameters that it uses. ValueError if it is no formula."""
        found = {node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name)}
        names = found - _FUNCTIONS.keys() - {"np", "math"}
        self.at(dict.fromkeys(names, 1.0))
        return names

    @property
    def shifts(self) -> tuple[int, ...]:
        """Changing a rate just before or just after an episode, or a step, is equally right."""
        return (0, 1, -1) if self.names & {"episode", "step"} else (0,)

    def at(self, values: Mapping[str, Any]) -> Any:
        with np.errstate(all="ignore"):
            return _value(self._tree, values)

    def along(self, steps: Steps, shift: int = 0, every_step: bool = False) -> Floats:
        """The rate at each step. `every_step` is the mistake of counting steps as episodes."""
        step = np.arange(len(steps))
        # Epsilon is used before the action is known, so its visits are those to the state.
        pairs = steps.state * (steps.action.max(initial=0) + 1) + steps.action
        counters = {
            "episode": np.maximum((step if every_step else steps.episode) + shift, 0),
            "step": np.maximum(step + shift, 0),
        }
        if "visits" in self.names:
            counters["visits"] = occurrences(pairs if self.rate == "alpha" else steps.state)
        rates = np.clip(
            self.at({**steps.given, **counters}), 0, 1 if self.rate == "epsilon" else math.inf
        )
        return np.broadcast_to(rates, len(steps))


def _value(node: ast.expr, values: Mapping[str, Any]) -> Any:
    of = functools.partial(_value, values=values)
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Name(name) if name in values:
            return values[name]
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if (
            type(sign) in _OPERATORS
        ):
            return _OPERATORS[type(sign)](of(left), of(right))
        case ast.UnaryOp(ast.USub(), operand):
            return -of(operand)
        case ast.IfExp(test, body, otherwise):
            return np.where(of(test), of(body), of(otherwise))
        case ast.Call(
            ast.Name(name) | ast.Attribute(ast.Name("np" | "math"), name), [first, *more], []
        ) if name in _FUNCTIONS and bool(more) == (name in ("max", "min")):
            return _FUNCTIONS[name](of(first), *map(of, more))
    raise ValueError(
        f"`{ast.unparse(node)}` cannot be used. A schedule is made of numbers, names, arithmetic, "
        f"`a if b < c else d`, and the functions {', '.join(_FUNCTIONS)}"
    )
