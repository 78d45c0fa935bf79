"""Infers a learner's update rule, alpha and gamma from the early updates that the child watched.

The mistakes are those of `replay.catalogue`. Here the student chooses alpha and gamma, so these are
fitted by least squares, and a rule is claimed only if that leaves no more than rounding.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field

from grader.core.records import Frozen
from grader.findings import common
from grader.replay import catalogue
from grader.replay.changes import Change
from grader.sandbox.experience import Experience
from reference.learners import QLearning, Sarsa, Step
from reference.model import Bools, Floats

Q_LEARNING, SARSA = "q-learning", "sarsa"
_NO_FUTURE = common.NO_BOOTSTRAP.code
_ALSO_RIGHT = (common.SARSA_INSTEAD_OF_Q.code, "expected-sarsa")
"""This task leaves the method to the student."""
_WRONG_TARGETS = [one for one in catalogue.OF_THE_MAXIMUM if one[0].code not in _ALSO_RIGHT]
_TARGETS = {Q_LEARNING: Change(), SARSA: catalogue.target_of(Sarsa)}
_TARGETS |= {mistake.code: change for mistake, change in _WRONG_TARGETS}
_WRONG_FORMULAS = [
    (mistake, change.pieces["new_value"])
    for mistake, change in (*catalogue.OF_ARITHMETIC, *catalogue.OF_BOOTSTRAPPING)
    if "new_value" in change.pieces
]
MISTAKES = {mistake.code: mistake for mistake, _ in (*_WRONG_TARGETS, *_WRONG_FORMULAS)} | {
    # While all values are negative, a maximum that is clipped at zero acts the same.
    _NO_FUTURE: common.NO_BOOTSTRAP.reworded(
        "kui",
        message="Your first updates leave out the value of the next state.",
        hint="Check that gamma is not 0, and that your search for a maximum does not start at 0.",
    )
}

_ROUNDING = 2e-6
"""Relative to the largest value. A float32 table stays within a tenth of this."""
_LEAST_UPDATES = 20
_LEAST_TELLING = 8
"""Updates in which the future is worth something, and so shows gamma."""
_SMALL_ERROR = 1e-3
"""Relative to the old value. A smaller TD error may be due to rounding."""
_DIGITS = 4
_HARMLESS_GAMMAS = (0.9, 1.001)
"""A wrong formula may amount to Q-learning on scaled rewards. With such a gamma, that is fine."""


class _Report(Frozen):
    name: str = Field(pattern=r"^[\w.]+$", max_length=100)
    first_step: int = Field(ge=0)
    updates: str = Field(max_length=100_000)
    table: str
    lines: list[tuple[str, int]] = Field([], max_length=100)
    late_step: int = Field(0, ge=0)
    late_updates: str = Field("", max_length=100_000)


class UpdateRule(NamedTuple):
    name: str
    alpha: float
    gamma: float
    constant: bool
    """Whether alpha stayed the same while it was watched. If not, it is the first one seen."""


@dataclass(frozen=True)
class Watched:
    """What the child reported of the agent's table."""

    name: str
    table: Floats
    """The final values, by state and action."""
    lines: list[tuple[str, int]]
    """The line that makes an update, and then those executed since the step, the latest first."""
    early: "Updates"
    late: "Updates"
    """The first few hundred updates, and a few dozen from near the end of a long run."""

    @classmethod
    def read(cls, report: object, experience: Experience) -> Self | None:
        """None unless the report is well formed and fits the experience."""
        try:
            sent = _Report.model_validate(report)
            early, late = (
                _numbers(text).reshape(-1, 5) for text in (sent.updates, sent.late_updates)
            )
            table = _numbers(sent.table).reshape(experience.model.n_states, 4)
        except ValueError:
            return None
        spans = ((sent.first_step, early), (sent.late_step, late))
        if any(first + len(numbers) >= len(experience) for first, numbers in spans):
            return None
        return cls(sent.name, table, sent.lines, *(Updates(*span, experience) for span in spans))


class Updates:
    """Some watched steps in a row. The last is left out, as its next state was not seen."""

    def __init__(self, first_step: int, numbers: Floats, experience: Experience) -> None:
        """For each step, `numbers` has the state's values before it, and the action's after it."""
        model, steps = experience.model, first_step + np.arange(len(numbers))[:-1]
        outcomes, shape = experience.outcomes, model.next_state.shape
        self.steps = steps
        self.states, self.actions, _ = np.unravel_index(outcomes[steps], shape)
        next_states, self.next_actions, _ = np.unravel_index(outcomes[steps + 1], shape)
        resets = experience.resets[: np.searchsorted(experience.resets, first_step + len(numbers))]
        self.episodes = np.searchsorted(resets, steps, side="right")
        self.rewards = model.reward.take(outcomes[steps])
        self.terminated = model.terminated.take(outcomes[steps])
        self.rows, self.new = numbers[:-1, :4], numbers[:-1, 4]
        self.old = self.rows[np.arange(len(steps)), self.actions]
        stayed = self.states == next_states  # The next row then holds this update already.
        self.next_rows = np.where(stayed[:, None], self.rows, numbers[1:, :4])
        sane = (np.abs(np.c_[self.rows, self.next_rows, self.new]) < 1e12).all(axis=1)
        self.ordinary = sane & ~self.terminated & ~np.isin(steps + 1, resets)
        self._next_values: dict[str, Floats] = {}

    def rule(self) -> UpdateRule | None:
        """The one rule that explains the updates. Q-learning wins where another acts the same."""
        if not self.ordinary.any() or (self.new == self.old)[self.ordinary].all():
            return None
        for chosen, drifts in self._samples():
            if fits := list(self._fits(chosen, drifts)):
                return fits[0] if fits[0].name in (Q_LEARNING, _NO_FUTURE) or not fits[1:] else None
        return None

    def next_values(self, name: str) -> Floats:
        """What the next state of each step is worth to the rule of this name."""
        if name not in self._next_values:
            self._next_values[name] = self._valued_by(_TARGETS[name])
        return self._next_values[name]

    def _valued_by(self, change: Change) -> Floats:
        unknown = (math.nan,) * 3
        value_of = change.pieces.get("next_value", QLearning.next_value)
        rows = self.rows if "next_state" in change.columns else self.next_rows
        return np.array(
            [
                value_of(None, row, Step(0, action, 0.0, 0, next_action, False, False, *unknown))
                for row, action, next_action in zip(
                    rows.tolist(), self.actions.tolist(), self.next_actions.tolist(), strict=True
                )
            ],
            float,
        )

    def usual_alpha(self, rule: UpdateRule) -> float | None:
        """The median share of the TD error by which a value moved, if enough updates show it."""
        with np.errstate(all="ignore"):
            errors = self.rewards + rule.gamma * self.next_values(rule.name) - self.old
            telling = self.ordinary & (np.abs(errors) > _SMALL_ERROR * np.abs(self.old))
            shares = ((self.new - self.old) / errors)[telling]
        return round(float(np.median(shares)), _DIGITS) if len(shares) >= _LEAST_TELLING else None

    def skips_endings(self) -> bool:
        """Whether steps that ended an episode, two at least, all left a wrong value unchanged."""
        endings = self.terminated & (self.old != self.rewards)
        return bool(endings.sum() >= 2 and (self.new == self.old)[endings].all())

    def _samples(self) -> Iterator[tuple[Bools, bool]]:
        """Sets of steps over which a schedule may hold alpha still, or let it drift smoothly."""
        yield self.ordinary, False
        pairs = self.states * 4 + self.actions
        first_tries = np.zeros(len(pairs), bool)
        first_tries[np.unique(pairs, return_index=True)[1]] = True
        longest = self.episodes == np.bincount(self.episodes[self.ordinary]).argmax()
        yield self.ordinary & longest, False
        yield self.ordinary & first_tries, False
        yield self.ordinary, True

    def _fits(self, chosen: Bools, drifts: bool) -> Iterator[UpdateRule]:
        """A value changes by `alpha * (reward - old) + alpha * gamma * next_value`."""
        best, constant = self.next_values(Q_LEARNING), not drifts and chosen is self.ordinary
        if chosen.sum() < _LEAST_UPDATES or np.count_nonzero(best[chosen]) < _LEAST_TELLING:
            return
        for name in _TARGETS:
            terms = np.c_[self.rewards - self.old, self.next_values(name)]
            if (weights := self._solve(terms, chosen, drifts)) and abs(weights[0]) >= 10**-_DIGITS:
                alpha, gamma = _rounded(weights[0]), _rounded(weights[1] / weights[0])
                if name == Q_LEARNING:
                    yield UpdateRule(name if gamma else _NO_FUTURE, alpha, gamma, constant)
                    return
                if 0 < gamma <= 1:
                    yield UpdateRule(name, alpha, gamma, constant)
        if weights := self._solve(np.c_[self.old, self.rewards, best], chosen, drifts):
            yield from itertools.islice(_wrong_formulas(weights, constant), 1)

    def _solve(self, terms: Floats, chosen: Bools, drifts: bool) -> list[float]:
        """The weight of each term, if the terms are independent and explain every change."""
        terms, new, change = terms[chosen], self.new[chosen], (self.new - self.old)[chosen]
        if drifts:
            time = (self.steps[chosen] / self.steps[-1])[:, None]
            terms = np.hstack([terms, terms * time, terms * time**2])
        weights, _, rank, _ = np.linalg.lstsq(terms, change, rcond=1e-5)
        exact = np.abs(terms @ weights - change).max() <= _ROUNDING * np.abs(new).max()
        return list(weights.tolist()) if exact and rank == terms.shape[1] else []


def _wrong_formulas(fitted: list[float], constant: bool) -> Iterator[UpdateRule]:
    """The mistakes that change a value by these multiples of itself, the reward and the best."""
    (old, reward, best), (low, high) = fitted[:3], _HARMLESS_GAMMAS
    if -1 < old < 0 < reward and low <= best / -old <= high:
        return
    alpha = abs(reward)
    gammas = (abs(best) / alpha, abs(best)) if 0 < _rounded(alpha) <= 1 else ()
    for (mistake, formula), gamma in itertools.product(_WRONG_FORMULAS, gammas):
        weights = [formula(*unit, alpha, gamma) for unit in np.eye(3)]
        if 0 < _rounded(gamma) <= 1 and np.allclose(weights, (1 + old, reward, best), atol=1e-4):
            yield UpdateRule(mistake.code, _rounded(alpha), _rounded(gamma), constant)


def _rounded(number: float) -> float:
    return round(number, _DIGITS) + 0.0


def _numbers(hexadecimal: str) -> Floats:
    return np.frombuffer(bytes.fromhex(hexadecimal))
