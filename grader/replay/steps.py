"""The steps of a run as columns of numbers, which a mistake can change before they are replayed."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from grader.sandbox.experience import Experience
from reference.learners import Step
from reference.model import Bools, Floats, Ints

UNTAKEN = -1
"""The next action of an episode's last step: it may have been chosen, but nobody saw it."""
_LONG = 600
_BUCKETS = 1 << 16
_HASH = {"state": 40503, "next_state": 10007, "action": 257, "next_action": 2, "last": 1}
"""The factors of a step's hash. Two steps that share one only cost a little time."""


@dataclass(frozen=True, eq=False)
class Steps:
    """The columns of a `Step`, and what else mistakes are made from. Each has an entry a step."""

    given: Mapping[str, Any]
    """The parameters of the run."""
    state: Ints
    action: Ints
    """The column of the table that the step updates."""
    reward: Floats
    next_state: Ints
    next_action: Ints
    terminated: Bools
    last: Bools
    alpha: Floats
    gamma: Floats
    epsilon: Floats
    """NaN where the student chooses it."""
    move: Ints
    """The action taken, which differs from `action` in a table of state values."""
    truncated: Bools
    episode: Ints
    number: Ints
    """Its place in its episode. Both count from 0."""
    first_state: Ints
    """Where its episode began."""
    skipped: Bools
    """Whether it makes no update."""
    planned: Bools
    """Whether it is a remembered step, which Dyna-Q repeats between the real ones."""

    @classmethod
    def of(cls, experience: Experience, given: Mapping[str, Any], by_state: bool) -> Self:
        starts, lengths = experience.episode_starts, experience.episode_lengths
        episode = np.repeat(np.arange(len(starts)), lengths)
        number = np.arange(len(episode)) - starts[episode]
        state, move = experience.states.astype(int), experience.actions.astype(int)
        action, last = move * (not by_state), number + 1 == lengths[episode]
        rates = (given.get(name, math.nan) for name in ("alpha", "gamma", "epsilon"))
        alpha, gamma, epsilon = (np.full(len(state), rate, float) for rate in rates)
        return cls(
            given,
            state,
            action,
            experience.rewards,
            experience.next_states,
            np.where(last, UNTAKEN, np.roll(action, -1)),
            experience.terminated,
            last,
            alpha,
            gamma,
            epsilon,
            move,
            truncated=number + 1 >= given.get("max_steps", math.inf),
            episode=episode,
            number=number,
            first_state=state[starts[episode]],
            skipped=np.zeros_like(last),
            planned=np.zeros_like(last),
        )

    def __len__(self) -> int:
        return len(self.state)

    def __getitem__(self, chosen: Any) -> "Steps":
        return Steps(self.given, *(getattr(self, name)[chosen] for name in _COLUMNS))

    def changed(self, columns: Mapping[str, Any], where: Bools | None = None) -> "Steps":
        """Each new column is an array, one value for all the steps, or a function of them."""
        new: dict[str, Any] = {}
        for name, column in columns.items():
            old, value = getattr(self, name), column(self) if callable(column) else column
            new[name] = np.where(np.ones_like(self.last) if where is None else where, value, old)
        return replace(self, **new) if new else self

    def as_list(self) -> list[Any]:
        """A `Step` for each, or None where it is skipped."""
        columns = {name: getattr(self, name) for name in Step._fields}
        if skips := self.skipped.any():  # Its episode then ends with the step before.
            columns["last"] = self.last | np.roll(self.skipped & self.last, -1)
        steps = _listed(columns)
        for index in np.flatnonzero(self.skipped) if skips else ():
            steps[index] = None
        return steps


Column = Callable[[Steps], Any]
_COLUMNS = [field.name for field in fields(Steps)][1:]


def _listed(columns: Mapping[str, Any]) -> list[Any]:
    """A long run repeats a few steps, so each of those is made once."""
    whole = [columns[name] for name in Step._fields]
    if len(whole[0]) <= _LONG:
        return list(_made(whole))
    places = np.arange(len(whole[0]))
    hashes = sum(columns[name] * factor for name, factor in _HASH.items()) & (_BUCKETS - 1)
    latest = np.empty(_BUCKETS, int)
    latest[hashes] = places
    alike = latest[hashes]
    same = np.ones(len(places), bool)
    for bits in (column.view(f"u{column.itemsize}") for column in whole):  # NaN equals itself.
        same &= bits.take(alike) == bits
    alike = np.where(same, alike, places)
    distinct, made = np.flatnonzero(alike == places), np.empty(len(places), object)
    made[distinct] = np.fromiter(_made([column[distinct] for column in whole]), object)
    steps: list[Any] = made.take(alike).tolist()
    return steps


def _made(columns: list[Any]) -> Iterator[Step]:
    """As `Step._make` would, at half the cost."""
    rows = zip(*map(np.ndarray.tolist, columns), strict=True)
    return map(tuple.__new__, itertools.repeat(Step), rows)


def occurrences(keys: Ints) -> Ints:
    """For each entry, how often its value has occurred so far, this time included."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty_like(order)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order]) + 1
    return counts
