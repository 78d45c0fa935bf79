"""Infers a learner's update rule, alpha and gamma from the early updates that the child watched.

Every rule here changes a value by `alpha * (reward - old) + alpha * gamma * future`, which is
linear in its two unknowns. A rule is claimed only if least squares leaves no more than rounding.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field

from grader.core.records import Frozen
from grader.findings import common
from grader.sandbox.experience import Experience
from reference.model import Bools, Floats, Ints

Q_LEARNING, SARSA = "q-learning", "sarsa"
_NO_FUTURE = common.NO_BOOTSTRAP.code

_ROUNDING = 2e-6
"""Relative to the largest value. A float32 table stays within a tenth of this."""
_LEAST_UPDATES = 20
_LEAST_TELLING = 8
"""Updates in which the future is worth something, and so shows gamma."""
_SMALL_ERROR = 1e-3
"""Relative to the old value. A smaller TD error may be due to rounding."""
_DIGITS = 4


class _Report(Frozen):
    name: str = Field(pattern=r"^[\w.]{1,100}$")
    first_step: int = Field(ge=0)
    updates: str = Field(max_length=100_000)
    table: str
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
    early: "Updates"
    late: "Updates"
    """The first few hundred updates, and a few dozen from near the end of a long run."""

    @classmethod
    def read(cls, report: object, experience: Experience) -> Self | None:
        """None unless the report is well formed and fits the experience."""
        try:
            sent = _Report.model_validate(report, strict=True)
            early, late = (
                _numbers(text).reshape(-1, 5) for text in (sent.updates, sent.late_updates)
            )
            table = _numbers(sent.table).reshape(experience.model.n_states, 4)
        except ValueError:
            return None
        spans = ((sent.first_step, early), (sent.late_step, late))
        if any(first + len(numbers) >= len(experience) for first, numbers in spans):
            return None
        return cls(sent.name, table, *(Updates(*span, experience) for span in spans))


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
        self.old = _pick(self.rows, self.actions)
        stayed = self.states == next_states  # The next row then holds this update already.
        self.next_rows = np.where(stayed[:, None], self.rows, numbers[1:, :4])
        sane = (np.abs(np.c_[self.rows, self.next_rows, self.new]) < 1e12).all(axis=1)
        self.ordinary = sane & ~self.terminated & ~np.isin(steps + 1, resets)

    def rule(self) -> UpdateRule | None:
        """The one rule that explains the updates. Q-learning wins where another acts the same."""
        if not self.ordinary.any() or (self.new == self.old)[self.ordinary].all():
            return None
        for chosen, drifts in self._samples():
            if fits := list(self._fits(chosen, drifts)):
                return fits[0] if fits[0].name in (Q_LEARNING, _NO_FUTURE) or not fits[1:] else None
        return None

    def usual_alpha(self, rule: UpdateRule) -> float | None:
        """The median share of the TD error by which a value moved, if enough updates show it."""
        by_sarsa = _pick(self.next_rows, self.next_actions)
        future = by_sarsa if rule.name == SARSA else self.next_rows.max(axis=1)
        with np.errstate(all="ignore"):
            errors = self.rewards + rule.gamma * future - self.old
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
        rows, next_rows = self.rows[chosen], self.next_rows[chosen]
        error, best = (self.rewards - self.old)[chosen], next_rows.max(axis=1)
        if len(best) < _LEAST_UPDATES or np.count_nonzero(best) < _LEAST_TELLING:
            return
        forms = {
            Q_LEARNING: (error, best),
            SARSA: (error, _pick(next_rows, self.next_actions[chosen])),
            common.MAX_OVER_CURRENT_STATE.code: (error, rows.max(axis=1)),
            common.MIN_INSTEAD_OF_MAX.code: (error, next_rows.min(axis=1)),
            common.SAME_ACTION_IN_TARGET.code: (error, _pick(next_rows, self.actions[chosen])),
            common.OLD_VALUE_NOT_SUBTRACTED.code: (self.rewards[chosen], best),
        }
        for name, terms in forms.items():
            if (weights := self._solve(np.stack(terms, axis=1), chosen, drifts)) is not None:
                alpha, gamma = (round(one, _DIGITS) + 0.0 for one in weights)
                constant = not drifts and chosen is self.ordinary
                yield UpdateRule(name if gamma else _NO_FUTURE, alpha, gamma, constant)
                if name == Q_LEARNING:
                    return

    def _solve(self, terms: Floats, chosen: Bools, drifts: bool) -> tuple[float, float] | None:
        """Alpha and gamma, if the terms are independent and explain every change."""
        new, change = self.new[chosen], (self.new - self.old)[chosen]
        if drifts:
            time = (self.steps[chosen] / self.steps[-1])[:, None]
            terms = np.hstack([terms, terms * time, terms * time**2])
        weights, _, rank, _ = np.linalg.lstsq(terms, change, rcond=1e-5)
        exact = np.abs(terms @ weights - change).max() <= _ROUNDING * np.abs(new).max()
        if not exact or rank < terms.shape[1] or abs(weights[0]) < 10**-_DIGITS:
            return None
        return float(weights[0]), float(weights[1] / weights[0])


def _numbers(hexadecimal: str) -> Floats:
    return np.frombuffer(bytes.fromhex(hexadecimal))


def _pick(rows: Floats, actions: Ints) -> Floats:
    return np.asarray(rows[np.arange(len(rows)), actions])
