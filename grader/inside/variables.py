"""Describes the variables of a running line as plain data, for `tracing`."""

import ast
import itertools
import math
from collections import deque
from collections.abc import ValuesView
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_MAX_NAMES = 150
_MAX_TEXT = 60
_MAX_KEYS = 20
_SPACES = ("action_space", "observation_space")
_CODE = (ModuleType, type, FunctionType, MethodType)
_WITHOUT_ATTRIBUTES = (np.ndarray, np.generic, int, float, dict, list, tuple, str)
_SIMPLE = (bool, int, float, str, tuple, set, range, ModuleType, type(None))
_UNSETTLED = ("", "NoneType", "int", "dict", "list")
"""A variable of such a kind may show a more telling one later, as a sum that begins at 0 does."""


def read(frame: FrameType, kinds: dict[str, str]) -> dict[str, Any]:
    """The values of what a line can name: its variables, the file's, and their attributes.

    Their kinds are added to `kinds`.
    """
    found: dict[str, Any] = {}
    for names in (frame.f_locals, frame.f_globals):
        for name, value in list(names.items())[:_MAX_NAMES]:
            if name not in found and name[:2] != "__" and name.isidentifier():
                _collect(name, value, 2, found)
    for name, value in found.items():
        if (known := kinds.get(name, "")) in _UNSETTLED and (value is not None or not known):
            kind = _kind(value)
            kinds[name] = known if (known, kind) == ("int", "bool") else kind
    return {name: plain(value) for name, value in found.items() if not isinstance(value, _CODE)}


def _collect(name: str, value: Any, depth: int, found: dict[str, Any]) -> None:
    found[name] = value
    if not depth or isinstance(value, (_CODE, _WITHOUT_ATTRIBUTES)) or len(found) > _MAX_NAMES:
        return
    is_ours = type(value).__module__.startswith(("grader.", "gymnasium."))
    for key, inner in list(getattr(value, "__dict__", {}).items())[:_MAX_NAMES]:
        if key in _SPACES and hasattr(inner, "n"):
            found[f"{name}.{key}.n"] = inner.n
        elif not is_ours or key in ("nS", "nA", "P"):
            _collect(f"{name}.{key}", inner, depth - 1, found)


def plain(value: Any) -> Any:
    """A number or a short text. Any other object gives its identity, which tells its aliases."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int):
        return value if abs(value) < 2**53 else None
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, tuple) and len(value) <= 6:
        value = str([plain(item) if not isinstance(item, tuple) else "" for item in value])
    if isinstance(value, str):
        return ascii(value[:_MAX_TEXT])
    return None if value is None else f"@{id(value)}"


def _kind(value: Any, depth: int = 2) -> str:
    """Such as "float", "array 7 4" or "dict by tuple of float"."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        return " ".join(map(str, ("array", *value.shape)))
    if isinstance(value, dict):
        key, item = next(iter(dict.items(value)), (None, None))
        kind = f"dict by {_kind(key, 0)} of {_kind(item, depth - 1)}" if depth and value else "dict"
        is_settings = depth == 2 and isinstance(key, str) and len(value) <= _MAX_KEYS
        return f"{kind}: {' '.join(map(str, value))}" if is_settings else kind
    if isinstance(value, list | deque):
        return f"list of {_kind(value[0], depth - 1)}" if depth and value else "list"
    kinds = (kind.__name__ for kind in _SIMPLE if isinstance(value, kind))
    return next(kinds, "function" if callable(value) else "object")


def largest(frame: FrameType) -> float:
    """The size of the largest finite float among a line's own variables, or in one of them."""
    numbers: list[Any] = []
    for value in frame.f_locals.values():
        value = value.flat if isinstance(value, np.ndarray) else value
        value = dict.values(value) if isinstance(value, dict) else value
        is_many = isinstance(value, np.flatiter | ValuesView | list)
        numbers += itertools.islice(value, _MAX_KEYS) if is_many else [value]
    sizes = (abs(one) for one in numbers if isinstance(one, float))
    return float(max(filter(math.isfinite, sizes), default=0.0))


def compiled(statement: str) -> CodeType | None:
    """The value that the statement would store, return, or pass as its last argument."""
    try:
        node: Any = ast.parse(statement).body[0]
        value = node.value
        if isinstance(node, ast.AugAssign):
            node.target.ctx = ast.Load()
            value = ast.copy_location(ast.BinOp(node.target, node.op, value), node)
        elif isinstance(node, ast.Expr):
            value = value.args[-1]
        return compile(ast.Expression(value), "<watch>", "eval")
    except (SyntaxError, AttributeError, IndexError, TypeError):
        return None


def evaluated(code: CodeType | None, names: dict[str, Any]) -> float | None:
    """A sequence is reduced to one number, in a way that depends on the order of its entries."""
    try:
        value: Any = eval(code, names) if code else None
        if isinstance(value, range | list | tuple):
            value = np.array([len(value), *np.ravel(value[:_MAX_NAMES])], float)
        if isinstance(value, np.ndarray) and value.size:
            value = value.ravel() if value.size > 1 else value.item()
        if isinstance(value, np.ndarray):
            value = value @ np.sqrt(np.arange(2, value.size + 2))
        return float(value if math.isfinite(value) else np.nan_to_num(value))
    except Exception:
        return None
