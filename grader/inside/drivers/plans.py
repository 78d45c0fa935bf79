"""Reads what a planner returned: values, a policy, or both in either order.

Values such as 0 and 1 could be a policy too, so every way to read the answer goes to the parent,
which takes the one that is right, if any is.
"""

import inspect
import itertools
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from grader.inside.crash import BadAnswer
from grader.inside.drivers.answers import as_float
from grader.inside.drivers.space import Space

_MOST_ITEMS = 4
"""Values and a policy may come with others, such as the number of sweeps."""


def read(returned: Any, setup: dict[str, Any], space: Space) -> dict[str, Any]:
    reader = _Reader(space, set(setup["terminals"]))
    items = [reader.tabulated(item) for item in _items(returned, space.n_states)]
    values, policies = (
        [reader.tried(way, item) for item in items] for way in (reader.values, reader.policy)
    )
    order = [*range(len(items)), None]
    readings = [
        (values[v] if v is not None else {}) | (policies[p] if p is not None else {})
        for v, p in itertools.product(order, order)
        if v != p and (v is None or values[v]) and (p is None or policies[p])
    ]
    if not readings:
        raise BadAnswer(reader.complaints.get("values") or f"Your code returned {returned!r:.60}.")
    most = max(map(_parts, readings))
    best = [reading for reading in readings if _parts(reading) == most]
    return {"readings": best[:2], "complaints": reader.complaints if len(items) > most else {}}


def _parts(reading: dict[str, Any]) -> int:
    return ("values" in reading) + ("policy" in reading)


def _items(returned: Any, n_states: int) -> list[Any]:
    is_table = isinstance(returned, list) and len(returned) == n_states
    is_several = isinstance(returned, tuple | list) and len(returned) <= _MOST_ITEMS
    items = returned if is_several and not is_table else [returned]
    tables = [item for item in items if not (item is None or isinstance(item, Real))]
    return tables or ([returned] if is_several else [])


class _Reader:
    def __init__(self, space: Space, terminals: set[int]) -> None:
        self._space = space
        self._live = [number not in terminals for number in range(space.n_states)]
        self.complaints: dict[str, str] = {}

    def tabulated(self, item: Any) -> Any:
        """A function of a state, or of a state and an action, becomes a dict."""
        if not callable(item):
            return item
        space = self._space
        states = list(itertools.compress(space.states, self._live))
        parameters = inspect.signature(item).parameters.values()
        if sum(one.default is one.empty for one in parameters) < 2:
            return {state: item(state) for state in states}
        return {s: {a: item(s, a) for a in space.actions_in(s)} for s in states}

    def tried(self, way: Callable[[Any], dict[str, Any]], item: Any) -> dict[str, Any]:
        try:
            return way(item)
        except BadAnswer as error:
            self.complaints[way.__name__] = str(error)
            return {}

    def values(self, item: Any) -> dict[str, Any]:
        """Of states, or of states and actions."""
        entries = self._entries(item, 0.0)
        live = list(itertools.compress(entries, self._live))
        if all(isinstance(entry, Real) for entry in live):
            return {"values": [as_float(one) if isinstance(one, Real) else 0.0 for one in entries]}
        q = [
            self._row(entry, "a number") if is_live else [0.0] * self._space.n_actions
            for entry, is_live in zip(entries, self._live, strict=True)
        ]
        return {"values": [], "q": q}

    def policy(self, item: Any) -> dict[str, Any]:
        """For each state, the numbers of the actions that it may take."""
        pairs = zip(self._entries(item, None), self._live, strict=True)
        return {"policy": [self._actions(entry) if is_live else [] for entry, is_live in pairs]}

    def _entries(self, item: Any, missing: Any) -> list[Any]:
        """One for each state."""
        space = self._space
        if isinstance(item, Mapping):
            return self._by_key(item, missing)
        if isinstance(item, np.ndarray):
            item = item.ravel() if item.size == space.n_states else np.asarray(item)
            if item.ndim and len(item) != space.n_states and isinstance(space.states[0], tuple):
                return [_at(item, state, missing) for state in space.states]
            item = item.tolist()
        if not isinstance(item, Sequence) or isinstance(item, str | bytes):
            raise BadAnswer(f"Expected an array, a list or a dict, not {type(item).__name__}.")
        if len(item) != space.n_states:
            raise BadAnswer(
                f"Your table has {len(item)} entries, but there are {space.n_states} states."
            )
        return [_plain(entry) for entry in item]

    def _by_key(self, table: Mapping[Any, Any], missing: Any) -> list[Any]:
        states = self._space.state_numbers
        if table and not any(key in states for key in table):
            rows: dict[Any, dict[Any, Any]] = {}
            for key, value in table.items():
                if not (isinstance(key, tuple) and len(key) == 2 and key[0] in states):
                    raise BadAnswer(f"Your table's key {key!r:.40} is not a state.")
                rows.setdefault(key[0], {})[key[1]] = value
            table = rows
        return [_plain(table.get(state, missing)) for state in states]

    def _row(self, entry: Any, expected: str) -> list[float]:
        """A number for each action."""
        space = self._space
        if isinstance(entry, Mapping) and all(key in space.action_numbers for key in entry):
            entry = [entry.get(action, 0.0) for action in space.actions]
        is_row = isinstance(entry, list | tuple) and len(entry) == space.n_actions
        if not (is_row and all(isinstance(_plain(number), Real) for number in entry)):
            raise BadAnswer(f"Expected {expected} for each state, but one has {entry!r:.40}.")
        return [as_float(number) for number in entry]

    def _actions(self, entry: Any) -> list[int]:
        if entry is None:
            return []
        if (number := self._action(entry)) is not None:
            return [number]
        is_listed = isinstance(entry, list) and not all(isinstance(one, Real) for one in entry)
        if isinstance(entry, set) or is_listed or (isinstance(entry, list) and len(entry) == 1):
            numbers = [self._action(_plain(one)) for one in entry]
            if None not in numbers:
                return [number for number in numbers if number is not None]
        row = self._row(entry, "an action")
        if not (set(row) <= {0, 1} or (min(row) >= 0 and abs(sum(row) - 1) < 1e-3)):
            raise BadAnswer(f"A state's probabilities are {row!r:.60}, which do not sum to 1.")
        return [number for number, chance in enumerate(row) if chance > 1e-9]

    def _action(self, entry: Any) -> int | None:
        """An action is given by its name or by its number."""
        try:
            number = self._space.action_numbers.get(entry)
        except TypeError:
            return None
        if number is None and isinstance(entry, Real) and entry in range(self._space.n_actions):
            return int(float(entry))
        return number


def _at(array: np.ndarray, state: Any, missing: Any) -> Any:
    """The entry of an array that has an axis for each coordinate of a state."""
    try:
        return _plain(array[state])
    except IndexError:
        return missing


def _plain(entry: Any) -> Any:
    return entry.tolist() if isinstance(entry, np.ndarray | np.generic) else entry
