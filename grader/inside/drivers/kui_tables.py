"""Finds what may be a learner's table of action values, and reads it without disturbing it.

Only the methods of `dict`, `list` and `ndarray` themselves are used, on keys whose types are known,
so no code of the submission runs and no `defaultdict` grows.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from kuimaze2 import State

Cell = tuple[int, int]
Reader = Callable[[Any, int], list[float]]
"""Gives a container's four values for a state, with 0 for an entry that is not there yet."""

_ACTIONS = range(4)
_NUMBERS = {float, int, np.float64, np.float32, np.float16, np.int64, np.int32}
_Q_NAME = re.compile(r"(^|[._])q($|[._]|table|val)", re.IGNORECASE)
_NOT_THEIRS = ("grader", "kuimaze", "kuimaze2", "gym", "builtins", "numpy", "random", "threading")
_MAX_FRAMES = 4
_MAX_NAMES = 100
_MAX_DEPTH = 2


class Table(NamedTuple):
    """One way to read one variable."""

    path: str
    holder: dict[str, Any]
    reader: Reader
    by_state: bool
    """It is keyed by `State`, so rows and columns cannot be mistaken for each other."""

    @property
    def named(self) -> bool:
        return bool(_Q_NAME.search(self.path))

    def row_reader(self) -> Callable[[int], list[float]]:
        """Follows the variable, should it be given a new container."""
        holder, name, reader = self.holder, self.path.rpartition(".")[2], self.reader
        return lambda state: reader(holder[name], state)


def find(frame: FrameType | None, cells: Sequence[Cell]) -> Iterator[Table]:
    """Every reading of every likely variable of the submission's calls, innermost first."""
    seen: set[int] = set()
    frames = list(itertools.islice(_their_frames(frame), _MAX_FRAMES))
    for scope in [*(one.f_locals for one in frames), *(one.f_globals for one in frames[:1])]:
        # From Python 3.13, a function's locals are a view and no dict.
        for path, holder, value in _variables(scope if type(scope) is dict else dict(scope), seen):
            for reader, by_state in _readers(value, cells):
                yield Table(path, holder, reader, by_state)


def _their_frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        if not _is_ours(frame.f_globals.get("__name__")):
            yield frame
        frame = frame.f_back


def _is_ours(module: object) -> bool:
    return type(module) is not str or module.partition(".")[0] in _NOT_THEIRS


def _variables(
    holder: dict[str, Any], seen: set[int], prefix: str = ""
) -> Iterator[tuple[str, dict[str, Any], Any]]:
    """Containers by dotted path. Attributes come first, as they outlast the call that steps."""
    items = [
        (name, value)
        for name, value in itertools.islice(holder.items(), _MAX_NAMES)
        if type(name) is str and not name.startswith("__")
    ]
    for name, value in items:
        if prefix.count(".") < _MAX_DEPTH and id(value) not in seen and (own := _attributes(value)):
            seen.add(id(value))
            yield from _variables(own, seen, f"{prefix}{name}.")
    for name, value in items:
        if issubclass(type(value), dict | list | np.ndarray) and id(value) not in seen:
            seen.add(id(value))
            yield prefix + name, holder, value


def _attributes(value: Any) -> dict[str, Any]:
    kind = type(value)
    if type(kind) is not type and type(kind).__module__ != "abc":
        return {}
    if _is_ours(kind.__module__) or not kind.__dictoffset__ or issubclass(kind, type):
        return {}
    attributes: dict[str, Any] = object.__getattribute__(value, "__dict__")
    return attributes


def _readers(value: Any, cells: Sequence[Cell]) -> Iterator[tuple[Reader, bool]]:
    if issubclass(type(value), dict):
        yield from _dict_readers(value, cells)
        return
    shape = _shape(value)
    if len(shape) == 3 and shape[2] == 4:
        for places in _both_ways(cells):
            if all(first < shape[0] and second < shape[1] for first, second in places):
                yield _grid_reader(places), False
    elif shape == (len(cells), 4):
        by_column = {cell: n for n, cell in enumerate(sorted(cells, key=lambda cell: cell[::-1]))}
        for rows in (range(len(cells)), [by_column[cell] for cell in cells]):
            yield _list_reader(rows), False


def _shape(value: Any, depth: int = 4) -> tuple[int, ...]:
    if type(value) is np.ndarray:
        return value.shape if value.dtype.kind in "fi" else ()
    if type(value) is list and value and depth:
        return len(value), *_shape(value[0], depth - 1)
    return ()


def _dict_readers(table: Any, cells: Sequence[Cell]) -> Iterator[tuple[Reader, bool]]:
    key, value = next(iter(dict.items(table)), (None, None))
    parts = _parts(key)
    if type(value) not in _NUMBERS:
        for keys in _keys_like(key, cells):
            yield _row_reader(keys), type(key) is State
    elif len(parts) == 2 and _is_action(parts[1]):
        for keys in _keys_like(parts[0], cells):
            yield _pair_reader([(one,) for one in keys]), type(parts[0]) is State
    elif len(parts) == 3 and all(map(_is_action, parts)):
        for places in _both_ways(cells):
            yield _pair_reader(places), False


def _keys_like(key: Any, cells: Sequence[Cell]) -> Iterator[Sequence[Any]]:
    """A key for each state, in the style of this one."""
    parts = _parts(key)
    if type(key) is State:
        yield [State(*cell) for cell in cells]
    elif len(parts) in (2, 3) and all(type(part) in _NUMBERS for part in parts):
        for places in _both_ways(cells):
            yield [place + parts[2:] for place in places]


def _both_ways(cells: Sequence[Cell]) -> tuple[Sequence[Cell], ...]:
    return cells, [(column, row) for row, column in cells]


def _parts(key: Any) -> tuple[Any, ...]:
    """The items of a tuple that compares as tuples do; otherwise none."""
    kind: Any = type(key)
    return tuple(tuple.__iter__(key)) if kind.__eq__ is tuple.__eq__ else ()


def _is_action(key: Any) -> bool:
    kind: Any = type(key)
    return kind.__eq__ is int.__eq__ or kind in (np.int64, np.int32)


def _grid_reader(places: Sequence[Cell]) -> Reader:
    return lambda table, state: _row(_item(_item(table, places[state][0]), places[state][1]))


def _list_reader(rows: Sequence[int]) -> Reader:
    return lambda table, state: _row(_item(table, rows[state]))


def _row_reader(keys: Sequence[Any]) -> Reader:
    return lambda table, state: _row(dict.get(table, keys[state], {}))


def _pair_reader(keys: Sequence[tuple[Any, ...]]) -> Reader:
    return lambda table, state: _row([dict.get(table, (*keys[state], a), 0.0) for a in _ACTIONS])


def _item(container: Any, index: int) -> Any:
    if type(container) not in (list, np.ndarray):
        raise TypeError
    return container[index]


def _row(row: Any) -> list[float]:
    """Raises `TypeError` unless it is four plain numbers."""
    if type(row) is np.ndarray:
        row = row.tolist()
    elif type(row) is not list and _is_action(next(iter(dict.keys(row)), 0)):
        row = [dict.get(row, action, 0.0) for action in _ACTIONS]
    if type(row) is not list or len(row) != 4 or not _NUMBERS.issuperset(map(type, row)):
        raise TypeError
    return row
