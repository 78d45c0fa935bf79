"""Worlds from the forms in which courses write them down: a table `P`, or arrays.

Every complaint is a ValueError that names the entry in the caller's own states and actions.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reference.evaluation import reachable
from reference.model import Model, World

MAX_ENTRIES = 1_000_000
"""States, times actions, times the most outcomes that one action has."""
_SUM_TOLERANCE = 1e-6
"""Enough for probabilities that were kept as float32."""

Outcome = tuple[float, Hashable, float, bool]
Rows = dict[Hashable, dict[Hashable, list[Outcome]]]


def from_table(table: Any, start: Any = None) -> World:
    """`table[state][action]` lists (probability, next_state, reward, done), as Gymnasium's `P`.

    Both levels are dicts or lists, and a state lists only the actions that it offers. A state is
    terminal if it offers none, or only stays where it is for no reward. `start` is a state, or a
    dict of probabilities; by default it is the table's first state that is not terminal.
    """
    rows = _rows(table)
    states = _in_order(rows)
    actions = list(dict.fromkeys(action for row in rows.values() for action in row))
    actions = _in_order(actions) if _are_numbered(actions) else actions
    ends = {state for state, row in rows.items() if _is_terminal(state, row)}
    if len(ends) == len(rows):
        raise ValueError("every state of the table is terminal")
    if start is None:
        start = next(state for state in rows if state not in ends)
    numbered = _numbered(rows, states, actions, ends)
    model = with_absorbing_ends(Model.from_table(numbered, _distribution(start, states)))
    return World(
        model,
        tuple(action if isinstance(action, str) else f"action {action}" for action in actions),
        states=None if _are_numbered(states) else tuple(states),
        actions=None if _are_numbered(actions) else tuple(actions),
    )


def from_arrays(transitions: ArrayLike, rewards: ArrayLike, start: Any = None) -> World:
    """`transitions[s, a, s2]` is a probability; `rewards` is indexed by [s], [s, a] or [s, a, s2].

    A row of zeros is an action that the state does not offer. The rest is as in `from_table`.
    """
    chances, paid = np.asarray(transitions, float), np.asarray(rewards, float)
    if chances.ndim != 3 or chances.shape[0] != chances.shape[2]:
        raise ValueError(
            f"the transitions need the shape (states, actions, states), not {chances.shape}"
        )
    if not paid.ndim or paid.shape != chances.shape[: paid.ndim]:
        shapes = " or ".join(str(chances.shape[:axes]) for axes in (1, 2, 3))
        raise ValueError(f"the rewards need the shape {shapes}, not {paid.shape}")
    _check_size(int(np.count_nonzero(chances)))
    paid = np.broadcast_to(paid.reshape(paid.shape + (1,) * (3 - paid.ndim)), chances.shape)
    table: list[list[list[Outcome]]] = [[[] for _ in row] for row in chances]
    for state, action, after in np.argwhere(chances != 0).tolist():
        entry = state, action, after
        table[state][action].append((chances[entry], after, paid[entry], False))
    return from_table(table, start)


def with_absorbing_ends(model: Model) -> Model:
    """Make states that are entered only at the end worth 0. A table may list moves for them."""
    live = reachable(model)
    last = model.next_state[live[:, None, None] & model.terminated & (model.probability > 0)]
    states = np.arange(model.n_states)
    at_end = (np.isin(states, last) & ~live)[:, None, None]
    return replace(
        model,
        next_state=np.where(at_end, states[:, None, None], model.next_state),
        reward=np.where(at_end, 0.0, model.reward),
        terminated=at_end | model.terminated,
    )


def label(value: Any) -> Hashable:
    """A state or an action as plain data: a number, a string, or a tuple of those."""
    if isinstance(value, tuple | list | np.ndarray):
        return tuple(map(label, value))
    plain = value.item() if isinstance(value, np.generic) else value
    if plain is None or isinstance(plain, str | int | float):
        return plain
    raise ValueError(f"a state or an action is a number, a string or a tuple, not {value!r:.60}")


def _rows(table: Any) -> Rows:
    rows = {
        state: {
            action: _outcomes(outcomes, f"P[{state!r}][{action!r}]")
            for action, outcomes in _items(row, f"P[{state!r}]")
        }
        for state, row in _items(table, "P")
    }
    unlisted: Rows = {}
    for state, row in rows.items():
        for action, outcomes in row.items():
            for _, after, _, done in outcomes:
                if after not in rows and not done:
                    raise ValueError(f"P[{state!r}][{action!r}] leads to {after!r}, which P lacks")
                if after not in rows:
                    unlisted[after] = {}
    return rows | unlisted


def _items(level: Any, place: str) -> Iterable[tuple[Hashable, Any]]:
    if isinstance(level, Mapping):
        return ((label(key), value) for key, value in level.items())
    if isinstance(level, Sequence) and not isinstance(level, str):
        return enumerate(level)
    raise ValueError(f"{place} must be a dict or a list, not {type(level).__name__}")


def _outcomes(listed: Any, place: str) -> list[Outcome]:
    try:
        read = [(float(p), after, float(reward), bool(done)) for p, after, reward, done in listed]
    except (TypeError, ValueError):
        raise ValueError(
            f"{place} must be a list of (probability, next state, reward, done), not {listed!r:.60}"
        ) from None
    total = math.fsum(outcome[0] for outcome in read)
    if not all(chance >= 0 and math.isfinite(reward) for chance, _, reward, _ in read):
        raise ValueError(f"{place} has a negative probability, or a number that is not finite")
    if read and not abs(total - 1) <= _SUM_TOLERANCE:
        raise ValueError(f"the probabilities of {place} sum to {total:.7g}, not 1")
    return [(p / total, label(after), reward, done) for p, after, reward, done in read if p]


def _is_terminal(state: Hashable, row: Mapping[Hashable, list[Outcome]]) -> bool:
    return all(one[1:3] == (state, 0) for outcomes in row.values() for one in outcomes)


def _are_numbered(labels: Sequence[Hashable]) -> bool:
    return set(labels) == set(range(len(labels)))


def _in_order(labels: Iterable[Any]) -> list[Hashable]:
    """Sorted, so that a table that was built from a set is the same in every process."""
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=repr)


def _numbered(
    rows: Rows, states: list[Hashable], actions: list[Hashable], ends: set[Hashable]
) -> list[list[list[tuple[float, int, float, bool]]]]:
    width = max(len(outcomes) for row in rows.values() for outcomes in row.values())
    _check_size(len(states) * len(actions) * width)
    number = {state: index for index, state in enumerate(states)}

    def outcomes(state: Hashable, action: Hashable) -> list[tuple[float, int, float, bool]]:
        listed = [(1.0, state, 0.0, True)] if state in ends else rows[state].get(action, [])
        return [(p, number[to], reward, done or to in ends) for p, to, reward, done in listed]

    return [[outcomes(state, action) for action in actions] for state in states]


def _distribution(start: Any, states: list[Hashable]) -> list[float]:
    given = start.items() if isinstance(start, Mapping) else [(start, 1.0)]
    chances = {label(state): float(chance) for state, chance in given}
    for unknown in chances.keys() - set(states):
        raise ValueError(f"the start {unknown!r:.60} is not a state of the table")
    if not abs((total := math.fsum(chances.values())) - 1) <= _SUM_TOLERANCE:
        raise ValueError(f"the probabilities of the start states sum to {total:.7g}, not 1")
    return [chances.get(state, 0.0) / total for state in states]


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise ValueError(
            f"the world has {entries:,} entries (states x actions x outcomes), "
            f"and the limit is {MAX_ENTRIES:,}"
        )
