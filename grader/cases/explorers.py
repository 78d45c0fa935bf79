"""Whether a maze suits the `exploration` task: timid explorers settle, and bold ones do not."""

import random

import numpy as np

from grader.cases import effort, fairness
from grader.cases.case import Case
from grader.core.settings import Scoring
from reference.exploring import scheduled_q_learning
from reference.maze import Maze
from reference.planning import solve
from reference.training import Learned

_FALLING = 0.75
"""The share of the budget after which a thorough explorer has turned greedy, and may stop."""

# What a generated maze must meet, whatever the scoring.
_GOOD, _SETTLING_AT_MOST = 0.9, 0.83
_TIMID_EPSILONS = (0.0, 0.0, 0.0, 0.05, 0.05)
_RUNS, _MARGIN = 6, 0.6
"""A hasty explorer must find the best way on this share of the budget, in each of so many runs.
On 45 such mazes, six sound schedules then missed 3 of 540 first attempts, and no second one."""


def suits(case: Case) -> bool:
    yardstick, steps = case.yardstick, round(_MARGIN * case.parameters.budget)
    if not fairness.is_testing(yardstick):
        return False
    timid = (_timid(case, random.Random(n), one) for n, one in enumerate(_TIMID_EPSILONS))
    hasty = (_hasty(case, random.Random(seed), steps) for seed in range(_RUNS))
    return (
        (settling_quality(case) or 1) <= _SETTLING_AT_MOST
        and all(yardstick.quality(run.policy) >= _GOOD for run in hasty)
        and all(yardstick.quality(run.policy) <= _SETTLING_AT_MOST for run in timid)
    )


def quality_of_first_miss(case: Case, scoring: Scoring) -> float | None:
    """Of the first run of a correct solution that loses points, if one does."""
    steps = max(1, round(_FALLING * case.parameters.budget))
    for seed in range(_RUNS):
        for learner in (_thorough, _hasty):
            quality = case.yardstick.quality(learner(case, random.Random(seed), steps).policy)
            if scoring.ramp(quality) < 1:
                return quality
    return None


def settling_quality(case: Case) -> float | None:
    """That of the best policy that shuns the goal that pays most; None if all pay the same."""
    yardstick = case.yardstick
    reward, goals = yardstick.model.reward, yardstick.ends_on("G")
    best = goals & (reward == reward.max(where=goals, initial=-np.inf))
    if not isinstance(case.source, Maze) or (best == goals).all():
        return None
    shunning = yardstick.paying(np.where(best, -np.abs(reward).max(), reward))
    return yardstick.quality(solve(shunning).policy)


def _hasty(case: Case, rng: random.Random, steps: int) -> Learned:
    """Both rates fall exponentially, which is the weakest of the usual schedules here."""
    steps = min(steps, case.parameters.budget)
    effort.spend(steps)
    return scheduled_q_learning(
        case.world.model,
        rng,
        epsilon=lambda taken, _: 0.1 ** (taken / steps),
        alpha=lambda taken, _: 0.6 * 0.04 ** (taken / steps),
        steps=steps,
        max_steps=case.parameters.max_steps,
    )


def _thorough(case: Case, rng: random.Random, steps: int) -> Learned:
    """It stays near a random walk for long, which is slow where the goal is far."""
    return scheduled_q_learning(
        case.world.model,
        rng,
        epsilon=lambda taken, _: 1 - (taken / steps) ** 2,
        alpha=lambda _, tries: 10 / (9 + tries),
        steps=steps,
        max_steps=case.parameters.max_steps,
    )


def _timid(case: Case, rng: random.Random, epsilon: float) -> Learned:
    effort.spend(case.parameters.budget)
    return scheduled_q_learning(
        case.world.model,
        rng,
        epsilon=lambda *_: epsilon,
        alpha=lambda *_: 0.5,
        steps=case.parameters.budget,
        max_steps=case.parameters.max_steps,
    )
