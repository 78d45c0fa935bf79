"""Checks that action values solve a learnt model, and names the equation that they solve instead.

Any planner is as good as another, so a table is judged by its Bellman residual alone.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.model.counting import Estimate
from grader.figures.comparisons import place
from grader.findings import common
from grader.findings.naming import Evidence, Mistake, name
from reference.model import Bools, Floats, World

_RESIDUAL = 1e-3
"""For rewards of size 1. Sweeping until no value moves by 1e-6, as asked, leaves less than 1e-6."""
_ROUNDING = 1e-6
_MOST_SWEEPS = 100
_MOST_OUTCOMES = 4


@dataclass(frozen=True, eq=False)
class Problem:
    """A learnt model to solve. An untried action has no outcome, and so is worth 0."""

    estimate: Estimate
    tried: Bools
    gamma: float

    @cached_property
    def chances(self) -> Floats:
        return np.where(self.tried[:, :, None], self.estimate.probabilities, 0.0)

    @cached_property
    def reward(self) -> Floats:
        paid = np.where(self.chances != 0, self.estimate.rewards, 0.0)
        return np.asarray((self.chances * paid).sum(axis=2))

    def backup(self, values: Floats) -> Floats:
        return self.reward + self.gamma * (self.chances @ values)

    def agree(self, q: Floats, other: Floats) -> Bools:
        tolerance = _RESIDUAL * min(1.0, np.abs(self.reward).max())
        return np.asarray(np.isclose(q, other, _ROUNDING, tolerance) & np.isfinite(q))

    def is_solved_by(self, q: Floats) -> bool:
        return bool(self.agree(q, self.backup(q.max(axis=1))).all())

    def weighted(self, weights: Floats | Bools) -> "Problem":
        """The same outcomes with other chances."""
        return replace(self, estimate=self.estimate._replace(probabilities=weights.astype(float)))


def _unweighted(problem: Problem, q: Floats) -> Floats:
    seen = problem.chances > 0
    evenly = seen / np.maximum(seen.sum(axis=2, keepdims=True), 1)
    return problem.weighted(evenly).backup(q.max(axis=1))


def _likeliest(problem: Problem, q: Floats) -> Floats:
    likeliest = problem.chances.argmax(axis=2, keepdims=True) == np.arange(len(q))
    return problem.weighted(likeliest).backup(q.max(axis=1))


_EXPECTATION = "An action's value is a mean over its outcomes, each weighted by its probability."

CATALOGUE: dict[Mistake, Callable[[Problem, Floats], Floats]] = {
    common.MIN_INSTEAD_OF_MAX: lambda problem, q: problem.backup(q.min(axis=1)),
    common.MEAN_INSTEAD_OF_MAX: lambda problem, q: problem.backup(q.mean(axis=1)),
    common.MAX_CLIPPED_AT_ZERO: lambda problem, q: problem.backup(q.max(axis=1).clip(min=0)),
    Mistake(
        "reward-discounted",
        "It discounts the reward along with the value of the next state.",
        "The reward comes now. Look at your brackets.",
    ): lambda problem, q: problem.backup(q.max(axis=1)) - (1 - problem.gamma) * problem.reward,
    Mistake(
        "probabilities-ignored", "It gives every outcome the same weight.", _EXPECTATION
    ): _unweighted,
    Mistake(
        "likeliest-outcome-only", "It plans with the likeliest outcome alone.", _EXPECTATION
    ): _likeliest,
}
_UNTRIED = Mistake(
    "untried-action-has-value",
    "It gives a value to actions that it never tried, such as those of a goal.",
    "Nothing follows the end of an episode, so those entries stay at 0.",
)
_FEW_SWEEPS = Mistake(
    "too-few-sweeps",
    "Its value iteration stops before the values have settled.",
    "Sweep until no value changes any more. Compare with a copy of the old values.",
)
_ALL_ZERO = Mistake(
    "values-all-zero",
    "Its action values are all zero, although its steps met rewards.",
    "Follow a reward from your model to `q`. Do you return the table that you solved?",
)
_NOT_FINITE = common.VALUES_NOT_FINITE.reworded(
    "model",
    hint="Some actions are never tried, such as those of a goal. Look at what you divide by there.",
)


def diagnose(world: World, problem: Problem, q: Floats) -> Finding | None:
    """None if `q` solves the problem."""
    if problem.is_solved_by(q):
        return None
    if not np.isfinite(q).all():
        return _NOT_FINITE.found()
    if not q.any():  # Zeros solve any equation that loses the rewards, so they point to none.
        return _ALL_ZERO.found(evidence=_worked(world, problem, q))
    return name(_matches(problem, q), _worked(world, problem, q))


def _matches(problem: Problem, q: Floats) -> Iterator[Finding]:
    for mistake, backup in CATALOGUE.items():
        if problem.agree(q, backup(problem, q)).all():
            yield mistake.found()
    if problem.agree(q, problem.backup(q.max(axis=1)))[problem.tried].all():
        yield _UNTRIED.found()
    elif sweeps := _sweeps_made(problem, q):
        yield _FEW_SWEEPS.found(f"It stopped after sweep {sweeps}.")
    elif replace(problem, gamma=1.0).is_solved_by(q):
        yield common.NO_DISCOUNT.found()
    elif replace(problem, gamma=(gamma := _fitted_gamma(problem, q))).is_solved_by(q):
        yield common.WRONG_GAMMA.found(common.used(round(gamma, 3), problem.gamma))


def _fitted_gamma(problem: Problem, q: Floats) -> float:
    future = problem.chances @ q.max(axis=1)
    return float(((q - problem.reward) * future).sum() / ((future**2).sum() or 1.0))


def _sweeps_made(problem: Problem, q: Floats) -> int:
    """How many sweeps from zero, all at once or in place, give exactly `q`; 0 if no number does."""
    at_once, in_place = np.zeros_like(q), np.zeros_like(q)
    values = np.zeros(len(q))
    for sweep in range(1, _MOST_SWEEPS + 1):
        at_once, read_off = problem.backup(at_once.max(axis=1)), problem.backup(values)
        for state, (reward, chances) in enumerate(
            zip(problem.reward, problem.chances, strict=True)
        ):
            in_place[state] = reward + problem.gamma * (chances @ values)
            values[state] = in_place[state].max()
        for table in (at_once, in_place, read_off):
            if np.allclose(q, table, _ROUNDING, _ROUNDING):
                return sweep
    return 0


def _worked(world: World, problem: Problem, q: Floats) -> Evidence:
    """The backup that the table is furthest from."""
    values = q.max(axis=1)
    expected = problem.backup(values)
    state, action = divmod(int(np.abs(q - expected).argmax()), q.shape[1])
    chances, rewards = problem.chances[state, action], problem.estimate.rewards[state, action]
    terms = [
        f"{chances[to]:.4g} * ({rewards[to]:.4g} + {problem.gamma:g} * {values[to]:.4g})"
        for to in np.flatnonzero(chances)
    ]
    working = " + ".join(terms[:_MOST_OUTCOMES] + ["..."] * (len(terms) > _MOST_OUTCOMES))
    return (
        ("State", place(world, state)),
        ("Action", world.action_names[action]),
        ("From your own values", working or "never tried"),
        ("Expected", f"{expected[state, action]:.6g}"),
        ("Yours", f"{q[state, action]:.6g}"),
    )
