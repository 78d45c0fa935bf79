"""Finds a submission's function, and turns the tables that it returns into plain data."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from types import ModuleType
from typing import Any

import numpy as np

from grader.inside.crash import BadAnswer, MissingEntry, brief


class _Misfit(Exception):
    """Its text continues "Expected ..., but"."""


def entry(module: ModuleType, name: str) -> Callable[..., Any]:
    function = getattr(module, name, None)
    if not callable(function):
        raise MissingEntry
    found: Callable[..., Any] = function
    return found


def numbers(value: Any, shape: Sequence[int], missing: float = 0.0) -> Any:
    """Nested lists of floats with this shape, NaN and infinity included, or raise `BadAnswer`.

    Any level may be an array, a list, a tuple or a dict. A dict is keyed by one index or by a
    tuple of all that remain, and what it lacks has its default, or else is `missing`.
    """
    sizes = tuple(map(int, shape))
    try:
        return _read(value, sizes, "it", missing)
    except _Misfit as misfit:
        wanted = f"numbers in the shape {sizes}" if sizes else "a number"
        raise BadAnswer(f"Expected {wanted}, but {misfit}.") from None


def as_float(number: Any) -> float:
    """A whole number may be too large for one."""
    try:
        return float(number)
    except OverflowError:
        return -math.inf if number < 0 else math.inf


def split(returned: Any, *names: str) -> tuple[Any, ...]:
    """One value for each name, or raise `BadAnswer`."""
    if not isinstance(returned, tuple | list) or len(returned) != len(names):
        raise BadAnswer(f"Expected {len(names)} values, as in `return {', '.join(names)}`.")
    return tuple(returned)


def listed(log: Any, name: str) -> list[Any]:
    """What the submission noted step by step, or raise `BadAnswer`."""
    try:
        return list(log)
    except TypeError:
        raise BadAnswer(f"Expected `{name}` to be a list, not {type(log).__name__}.") from None


def _read(value: Any, shape: tuple[int, ...], place: str, missing: float) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        if value.ndim > 1 and value.shape != shape:
            raise _Misfit(f"{place} has the shape {value.shape}")
        value = value.tolist()
    if not shape:
        return _number(value, place)
    if isinstance(value, Mapping):
        value = _rows(value, shape, place, missing)
    if not isinstance(value, Sequence) or isinstance(value, str | bytes):
        raise _Misfit(f"{place} is {_kind(value)}")
    if len(value) != shape[0]:
        raise _Misfit(f"{place} is {_kind(value)} of length {len(value)}")
    if len(shape) == 1 and all(type(item) is float for item in value):
        return list(value)
    prefix = "entry " if place == "it" else place
    return [
        _read(item, shape[1:], f"{prefix}[{index}]", missing) for index, item in enumerate(value)
    ]


def _number(value: Any, place: str) -> float:
    if not isinstance(value, Real):
        raise _Misfit(f"{place} is {_kind(value)}")
    return as_float(value)


def _rows(table: Mapping[Any, Any], shape: tuple[int, ...], place: str, missing: float) -> Any:
    """A dict's entries in order, as nested lists."""
    if len(shape) > 1 and any(isinstance(key, tuple) for key in table):
        keys = list(itertools.product(*map(range, shape)))
        return np.fromiter(_entries(table, keys, missing, place), object).reshape(shape).tolist()
    return _entries(table, range(shape[0]), np.full(shape[1:], missing).tolist(), place)


def _entries(table: Mapping[Any, Any], keys: Sequence[Any], missing: Any, place: str) -> list[Any]:
    known = set(keys)
    for key in table:
        if key not in known:
            raise _Misfit(f"{place} has the key {brief(key)}, outside {keys[0]} to {keys[-1]}")
    # An empty defaultdict does not tell whether its default is a row or a single entry.
    if table and getattr(table, "default_factory", None):
        return [table[key] for key in keys]
    return [table.get(key, missing) for key in keys]


def _kind(value: Any) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"
