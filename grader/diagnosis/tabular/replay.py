"""Replays an agent's own steps through a temporal-difference rule, right or mistaken.

A table has a row for each state, and a column for each action, or one column for state values.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from grader.sandbox.experience import Experience
from reference.model import Bools, Floats, Ints

UNTAKEN = -1
"""The next action of an episode's last step."""

TOLERANCE = 1e-4
"""Of a table's largest entry. float32 tables strayed by at most 3e-7 of it in 15 graded cases."""


class Arguments(NamedTuple):
    """What one run is told. `max_steps` is where its environment truncates an episode."""

    episodes: int
    alpha: float
    gamma: float
    epsilon: float
    max_steps: int


class Steps(NamedTuple):
    """Each array has one entry for each step."""

    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints
    next_action: Ints
    terminated: Bools
    truncated: Bools
    episode: Ints
    first_state: Ints
    """Where the step's episode began."""

    @classmethod
    def of(cls, experience: Experience, max_steps: int, columns: int) -> Self:
        starts, lengths = experience.episode_starts, experience.episode_lengths
        episode = np.repeat(np.arange(len(starts)), lengths)
        state, action = experience.states.astype(int), experience.actions.astype(int) % columns
        next_action = np.roll(action, -1)
        next_action[starts + lengths - 1] = UNTAKEN
        return cls(
            state,
            action,
            experience.rewards,
            experience.next_states,
            next_action,
            experience.terminated,
            np.arange(len(state)) - starts[episode] + 1 >= max_steps,
            episode,
            state[starts[episode]],
        )

    def only(self, chosen: slice) -> "Steps":
        columns: list[Any] = [column[chosen] for column in self]
        return Steps(*columns)


Future = Callable[[list[float], int, float], float]
"""(the next state's row, the next action, epsilon) -> what that state is taken to be worth."""


def best(row: list[float], next_action: int, epsilon: float) -> float:
    return max(row)


def taken(row: list[float], next_action: int, epsilon: float) -> float:
    return row[next_action]


def td_update(old: float, reward: float, future: float, alpha: float, gamma: float) -> float:
    td_target = reward + gamma * future
    return old + alpha * (td_target - old)


@dataclass(frozen=True)
class Rule:
    """By default Q-learning, which on a single column is TD(0). A mistake changes a field."""

    future: Future = best
    update: Callable[[float, float, float, float, float], float] = td_update
    alpha: Callable[[Arguments], float] = lambda given: given.alpha
    gamma: Callable[[Arguments], float] = lambda given: given.gamma
    written: Callable[[Steps], Ints] = lambda steps: steps.state
    """The row that each step updates."""
    read: Callable[[Steps], Ints] = lambda steps: steps.next_state
    """The row that its future comes from."""
    next_action: Callable[[Steps], Ints] = lambda steps: steps.next_action
    reward: Callable[[Steps], Floats] = lambda steps: steps.reward
    final: Callable[[Steps], Bools] = lambda steps: steps.terminated
    """The steps that have no future."""
    skipped: Callable[[Steps], Bools] = lambda steps: np.zeros_like(steps.terminated)
    shared: bool = False
    """Whether all rows are one and the same list."""
    stored: Callable[[float], float] | None = None
    """What the table makes of a number, if it does not keep it."""


class Bounds(NamedTuple):
    """The least and the most that each entry can be.

    They part only where a target rests on an action that was chosen but never taken.
    """

    lower: Floats
    upper: Floats

    @property
    def slack(self) -> float:
        sizes = np.abs(self)
        return TOLERANCE * float(sizes.max(initial=1e-6, where=np.isfinite(sizes)))

    def excess(self, table: Floats) -> Floats:
        """How far each entry lies above (positive) or below (negative) its bounds."""
        with np.errstate(invalid="ignore", over="ignore"):
            return np.asarray(table - np.clip(table, self.lower, self.upper))

    def refuses(self, table: Floats) -> Bools:
        """The entries that cannot be right. Values that have blown up count as alike."""
        blown_up = ~(np.isfinite(table) | (np.isfinite(self.lower) & np.isfinite(self.upper)))
        return np.asarray(~((np.abs(self.excess(table)) <= self.slack) | blown_up))


class Replay(NamedTuple):
    table: Bounds
    history: list[tuple[float, float]]
    """For each step, the bounds that it left in the entry that it updates."""


def replay(rule: Rule, given: Arguments, steps: Steps, start: Bounds) -> Replay:
    lower, upper = (_rows(table, rule.shared) for table in start)
    alpha, gamma, epsilon = rule.alpha(given), rule.gamma(given), given.epsilon
    future, update, history = rule.future, _storing(rule), []
    for state, action, reward, source, next_action, final, skipped in _columns(rule, steps):
        low, high = lower[state][action], upper[state][action]
        if final:
            least = most = 0.0
        elif next_action == UNTAKEN and future is taken:
            least, most = min(lower[source]), max(upper[source])
        else:
            least = future(lower[source], next_action, epsilon)
            most = future(upper[source], next_action, epsilon)
        if skipped:
            pass
        elif low == high and least == most:
            low = high = update(low, reward, least, alpha, gamma)
        else:  # Every update is monotone in both, so its extremes lie at the corners.
            ends = [update(q, reward, v, alpha, gamma) for q in (low, high) for v in (least, most)]
            low, high = min(ends), max(ends)
        lower[state][action], upper[state][action] = low, high
        history.append((low, high))
    return Replay(Bounds(np.array(lower), np.array(upper)), history)


def _rows(table: Floats, shared: bool) -> list[list[float]]:
    rows: list[list[float]] = table.tolist()
    return rows[:1] * len(rows) if shared else rows


def _storing(rule: Rule) -> Callable[[float, float, float, float, float], float]:
    stored = rule.stored
    if stored is None:
        return rule.update
    return lambda *terms: stored(new) if math.isfinite(new := rule.update(*terms)) else new


def _columns(rule: Rule, steps: Steps) -> "zip[tuple[int, int, float, int, int, bool, bool]]":
    columns: Sequence[np.ndarray] = (
        rule.written(steps),
        steps.action,
        rule.reward(steps),
        rule.read(steps),
        rule.next_action(steps),
        rule.final(steps),
        rule.skipped(steps),
    )
    return zip(*(column.tolist() for column in columns), strict=True)
