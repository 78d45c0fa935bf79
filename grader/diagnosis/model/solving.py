"""Checks that action values solve a learnt model, and names the equation that they solve instead.

Any planner is as good as another, so a table is judged by its Bellman residual alone. The mistakes
are those of any planner.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.model.counting import Estimate
from grader.diagnosis.planning import mistakes, stopping, worked
from grader.diagnosis.planning.problem import Problem
from grader.findings import common
from grader.findings.naming import Mistake, name
from reference.backup import Backup
from reference.model import Bools, Floats, Ints, Model, World

_RESIDUAL = 1e-3
"""For rewards of size 1. Sweeping until no value moves by 1e-6, as asked, leaves less than 1e-6."""
_ROUNDING = 1e-6

_OWN_CODES = {
    "slip-ignored": "likeliest-outcome-only",
    "misplaced-bracket": "reward-discounted",
    stopping.FEW_SWEEPS.code: "too-few-sweeps",
}
"""The codes that `model-based` has for these mistakes of planners."""
_WORDED = {
    one: one.reworded("model", code=_OWN_CODES[one.code]) if one.code in _OWN_CODES else one
    for one in (*mistakes.CATALOGUE, stopping.FEW_SWEEPS)
}
_UNTRIED = Mistake(
    "untried-action-has-value",
    "Your `q` gives a value to actions that you never tried, such as those of a goal.",
    "Leave those entries at 0. Nothing follows the end of an episode.",
)
_ALL_ZERO = Mistake(
    "values-all-zero",
    "All the entries of your `q` are zero, although some of your steps had rewards.",
    "Check that your backup adds the reward, and that you return the table that you solved.",
)
_NOT_FINITE = common.VALUES_NOT_FINITE.reworded(
    "model",
    hint="Some actions are never tried, such as those of a goal. Check that you do not divide by "
    "their count of 0.",
)
_UNKNOWN = Mistake(
    "unknown-mistake",
    "Your `q` does not solve your model: one more Bellman backup would still change it.",
    "Work out one entry of `q` by hand from the task's formula, and compare it with your code's.",
    context="model",
)


@dataclass(frozen=True, eq=False)
class LearntModel:
    """An untried action has no outcome, and so is worth 0."""

    estimate: Estimate
    tried: Bools
    gamma: float

    @cached_property
    def _outcomes(self) -> tuple[Ints, Floats, Floats]:
        """The next states that have a probability, with their probabilities and rewards."""
        chances = np.where(self.tried[:, :, None], self.estimate.probabilities, 0.0)
        width = max(1, np.count_nonzero(chances, axis=2).max())
        next_state = np.argsort(chances == 0, axis=2, kind="stable")[:, :, :width]
        chances = np.take_along_axis(chances, next_state, axis=2)
        rewards = np.take_along_axis(self.estimate.rewards, next_state, axis=2)
        return next_state, chances, np.where(chances != 0, rewards, 0.0)

    @cached_property
    def backup(self) -> Backup:
        """It needs no sound model: the probabilities may be any numbers."""
        next_state, chances, rewards = self._outcomes
        reward = (chances * rewards).sum(axis=2)
        return Backup(reward, self.gamma * chances, next_state, np.ones_like(self.tried))

    def problem(self, world: World) -> Problem:
        """Raises ValueError if the probabilities of a tried action do not add up to about 1."""
        next_state, chances, rewards = self._outcomes
        ends = ~self.tried[:, :, None] & (np.arange(chances.shape[2]) == 0)
        totals = (chances + ends).sum(axis=2, keepdims=True)
        if not np.allclose(totals, 1, atol=_RESIDUAL):
            raise ValueError("the probabilities do not add up to 1")
        shares = (chances + ends) / totals
        model = Model(next_state, shares, rewards, ends, world.model.start, self.gamma)
        return Problem(replace(world, model=model), _ROUNDING)

    def agrees(self, q: Floats, backup: Backup) -> Bools:
        """For each entry of `q`, whether this backup leaves it as it is."""
        tolerance = _RESIDUAL * min(1.0, np.abs(self.backup.reward).max())
        close = np.isclose(q, backup.q(backup.state_values(q)), _ROUNDING, tolerance)
        return np.asarray(close & np.isfinite(q))

    def is_solved_by(self, q: Floats) -> bool:
        return bool(self.agrees(q, self.backup).all())


def diagnose(world: World, learnt: LearntModel, q: Floats) -> Finding:
    """Why `q` does not solve the model. Raises ValueError if the model is not a sound one."""
    problem = learnt.problem(world)
    if not np.isfinite(q).all():
        return _NOT_FINITE.found()
    values = q.max(axis=1)
    errors = np.abs(q - problem.backup.q(values))
    evidence = worked.wrong_action_value(problem, q, errors, values, "your own values")
    if not q.any():  # Zeros solve any equation that loses the rewards, so they point to none.
        return _ALL_ZERO.found(evidence=evidence)
    return name(_matches(learnt, problem, q), evidence, _UNKNOWN)


def _matches(learnt: LearntModel, problem: Problem, q: Floats) -> Iterator[Finding]:
    if learnt.agrees(q, learnt.backup)[learnt.tried].all():
        yield _UNTRIED.found()
    elif sweeps := _sweeps_made(problem, q):
        yield _WORDED[stopping.FEW_SWEEPS].found(f"Your values are those after sweep {sweeps}.")
    elif known := list(_wrong_backups(learnt, problem, q)):
        yield from known
    elif replace(learnt, gamma=(gamma := _fitted_gamma(learnt, q))).is_solved_by(q):
        yield common.WRONG_GAMMA.found(used=round(gamma, 3), given=learnt.gamma)


def _wrong_backups(learnt: LearntModel, problem: Problem, q: Floats) -> Iterator[Finding]:
    for mistake, backups in mistakes.CATALOGUE.items():
        if any(learnt.agrees(q, backup).all() for backup in backups(problem)):
            yield _WORDED[mistake].found()


def _fitted_gamma(learnt: LearntModel, q: Floats) -> float:
    reward = learnt.backup.reward
    future = (learnt.backup.q(q.max(axis=1)) - reward) / learnt.gamma
    return float(((q - reward) * future).sum() / ((future**2).sum() or 1.0))


def _sweeps_made(problem: Problem, q: Floats) -> int | None:
    """After how many sweeps from zero `q` was noted, or read off from the values."""
    for number, values in stopping.first_sweeps(problem):
        pairs = ((q.max(axis=1), values), (q, problem.backup.q(values)))
        if any(np.allclose(own, swept, _ROUNDING, _ROUNDING) for own, swept in pairs):
            return number
    return None
