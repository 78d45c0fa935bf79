"""How a world's states and actions look to the student's code, and how to read a table of them.

The grader numbers both from 0. The student's code may see tuples and names instead. A probe also
passes for a larger world, by using only some of that world's states.
"""

import contextlib
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from grader.inside.crash import BadAnswer
from grader.inside.drivers import answers


class Space:
    def __init__(self, setup: Mapping[str, Any]) -> None:
        given, world = setup.get("space", {}), setup.get("world", {})
        self.n_states: int = given.get("n_states") or world["n_states"]
        self.n_actions: int = given.get("n_actions") or world["n_actions"]
        self.has_names = bool(given.get("states") or given.get("actions"))
        self.states: list[Any] = _labels(given.get("states"), self.n_states)
        self.actions: list[Any] = _labels(given.get("actions"), self.n_actions)
        self.used: list[int] = given.get("used") or list(range(self.n_states))
        """For each state of the world that is being stepped, its place in `states`."""
        self.action_numbers = {action: number for number, action in enumerate(self.actions)}
        self.state_numbers = {state: number for number, state in enumerate(self.states)}
        self.offered: list[list[int]] | None = given.get("offered")
        """The numbers of each state's actions, unless every state offers them all."""

    def actions_in(self, state: Any) -> list[Any]:
        """An adapter may make up a state of its own for the end of an episode. That has none."""
        if state not in self.state_numbers:
            return []
        if self.offered is None:
            return list(self.actions)
        return [self.actions[number] for number in self.offered[self.state_numbers[state]]]

    def action_values(self, table: Any, missing: float = 0.0) -> list[list[float]]:
        """A row for each used state, from an array, a dict, a function or an agent with a table."""
        if hasattr(table, "__dict__") and not (callable(table) or isinstance(table, Collection)):
            return self._table_of(table, missing)
        if callable(table):
            table = self._asked(table)
        if self.has_names:
            table = self._numbered(table, self._numbered_row)
        rows = answers.numbers(table, (self.n_states, self.n_actions), missing)
        return [rows[place] for place in self.used]

    def state_values(self, table: Any, missing: float = 0.0) -> list[float]:
        """A value for each used state, from an array, a dict or a function of the state."""
        if callable(table):
            table = {self.states[place]: table(self.states[place]) for place in self.used}
        if self.has_names:
            table = self._numbered(table, lambda value: value)
        values = answers.numbers(table, (self.n_states,), missing)
        return [values[place] for place in self.used]

    def _table_of(self, agent: object, missing: float) -> list[list[float]]:
        """Counts and rewards may have the same shape. They have other names, and fewer values."""
        tables = {}
        for name, value in vars(agent).items():
            with contextlib.suppress(BadAnswer):
                if isinstance(value, Collection):
                    tables[name] = self.action_values(value, missing)
        if not tables:
            raise BadAnswer("Expected one attribute of your agent to hold the table of Q-values.")
        return tables[
            max(tables, key=lambda name: (_is_named_q(name), len(np.unique(tables[name]))))
        ]

    def _asked(self, value_of: Callable[[Any, Any], Any]) -> dict[Any, Any]:
        states = (self.states[place] for place in self.used)
        return {(s, a): value_of(s, a) for s in states for a in self.actions_in(s)}

    def _numbered(self, table: Any, entry: Callable[[Any], Any]) -> Any:
        """Keyed by numbers. A key that is no state, such as a hand that went bust, is left out."""
        if not isinstance(table, Mapping):
            return self._by_coordinates(table) if isinstance(self.states[0], tuple) else table
        numbered: dict[int, Any] = {}
        for key, value in table.items():
            if key in self.state_numbers:
                numbered[self.state_numbers[key]] = entry(value)
            elif pair := self._pair(key):
                numbered.setdefault(pair[0], {})[pair[1]] = value
        return numbered

    def _pair(self, key: Any) -> tuple[int, int] | None:
        """The key may be (state, action), or a state's coordinates followed by the action."""
        if isinstance(key, tuple) and len(key) > 1:
            state = self.state_numbers.get(key[0] if len(key) == 2 else key[:-1])
            action: Any = self.action_numbers.get(key[-1], key[-1])
            return None if state is None else (state, action)
        return None

    def _numbered_row(self, row: Any) -> Any:
        if not isinstance(row, Mapping):
            return row
        return {self.action_numbers.get(action, action): value for action, value in row.items()}

    def _by_coordinates(self, table: Any) -> Any:
        """An array with an axis for each coordinate of a state. It may lack the terminal ones."""
        try:
            array = np.asarray(table, float)
        except (TypeError, ValueError):
            raise BadAnswer("Expected an array or a dict of numbers.") from None
        if array.ndim < len(self.states[0]) or (array.ndim < 3 and len(array) == self.n_states):
            return table
        places = enumerate(tuple(map(int, state)) for state in self.states)
        return {
            number: array[place]
            for number, place in places
            if all(index < size for index, size in zip(place, array.shape, strict=False))
        }


def _is_named_q(name: str) -> bool:
    return "q" in name.lower().split("_") or name.lower().lstrip("_").startswith(("qt", "qv"))


def _labels(given: list[Any] | None, count: int) -> list[Any]:
    return list(map(_hashable, given)) if given else list(range(count))


def _hashable(label: Any) -> Any:
    """JSON turns tuples into lists."""
    return tuple(map(_hashable, label)) if isinstance(label, list) else label
