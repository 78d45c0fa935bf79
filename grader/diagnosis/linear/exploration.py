"""Whether the actions along a replay of approximate Q-learning fit epsilon-greedy."""

import numpy as np

from grader.diagnosis import common
from grader.diagnosis.chance import is_beyond_luck
from grader.diagnosis.linear.replay import Lesson, Rule
from grader.records import Finding
from reference.model import Bools

_MARGIN = 1e-3
"""Of the largest weight: far more than rounding can move an action's value."""


def exploration_fault(lesson: Lesson, rule: Rule, epsilon: float) -> Finding | None:
    """An action that is surely not greedy has chance epsilon / n_actions, however ties break."""
    worse = _surely_worse(lesson, rule)
    taken = lesson.experience.actions[:, None] == np.arange(worse.shape[1])
    explored, shares = (taken & worse).any(axis=1), worse.mean(axis=1)
    if _is_biased(taken[explored], worse[explored]):
        counts = taken[explored].sum(axis=0).tolist()
        return common.BIASED_EXPLORATION.found(f"Times that each action was explored: {counts}.")
    if not is_beyond_luck(explored, epsilon * shares):
        return None
    detail = (
        f"It took an action that was not the best in {explored.sum()} of {len(explored)} steps; "
        f"epsilon {epsilon:g} gives about {epsilon * shares.sum():.0f}."
    )
    if not explored.any():
        return common.NO_EXPLORATION.found(detail)
    return (
        common.WRONG_EPSILON
        if is_beyond_luck(explored, (1 - epsilon) * shares)
        else common.EPSILON_INVERTED
    ).found(detail)


def _surely_worse(lesson: Lesson, rule: Rule) -> Bools:
    """For each step and action. A learner may choose before or after the last step's update."""
    weights = np.array([update.moment.weights for update in lesson.replay(rule)])
    features = lesson.features[lesson.experience.states]
    worse = np.ones(features.shape[:2], bool)
    for held in (weights, np.vstack([weights[:1], weights[:-1]])):
        q = np.einsum("taf,tf->ta", features, held)
        margin = _MARGIN * np.abs(held).max(axis=1, keepdims=True)
        worse &= q < q.max(axis=1, keepdims=True) - margin
    return worse


def _is_biased(taken: Bools, worse: Bools) -> bool:
    """Given that it explored, each of the worse actions is as likely as the others."""
    chances = worse / worse.sum(axis=1, keepdims=True)
    return any(map(is_beyond_luck, taken.T, chances.T))
