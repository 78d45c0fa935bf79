"""Whether the actions along a replay of approximate Q-learning fit epsilon-greedy."""

import numpy as np

from grader.diagnosis.chance import is_beyond_luck
from grader.diagnosis.linear.replay import Lesson, Rule
from grader.diagnosis.naming import Mistake
from grader.records import Finding
from reference.model import Bools

_MARGIN = 1e-3
"""Of the largest weight: far more than rounding can move an action's value."""

_NONE = Mistake(
    "no-exploration",
    "It always takes the action that looks best.",
    "Where does your code use `epsilon`?",
)
_INVERTED = Mistake(
    "epsilon-inverted",
    "It explores with chance 1 - epsilon, not epsilon.",
    "Look at the comparison that decides whether to explore.",
)
_RATE = Mistake(
    "wrong-epsilon",
    "It leaves the best action more or less often than epsilon-greedy does.",
    "Keep epsilon as given. A random move is any action, the best one included.",
)
_BIASED = Mistake(
    "biased-exploration",
    "Its random moves favour some actions over others.",
    "Check the range that you draw from: is its upper end included?",
)


def exploration_fault(lesson: Lesson, rule: Rule, epsilon: float) -> Finding | None:
    """An action that is surely not greedy has chance epsilon / n_actions, however ties break."""
    worse = _surely_worse(lesson, rule)
    taken = lesson.experience.actions[:, None] == np.arange(worse.shape[1])
    explored, shares = (taken & worse).any(axis=1), worse.mean(axis=1)
    if _is_biased(taken[explored], worse[explored]):
        counts = taken[explored].sum(axis=0).tolist()
        return _BIASED.found(f"Times that each action was explored: {counts}.")
    if not is_beyond_luck(explored, epsilon * shares):
        return None
    detail = (
        f"It took an action that was not the best in {explored.sum()} of {len(explored)} steps; "
        f"epsilon {epsilon:g} gives about {epsilon * shares.sum():.0f}."
    )
    if not explored.any():
        return _NONE.found(detail)
    return (_RATE if is_beyond_luck(explored, (1 - epsilon) * shares) else _INVERTED).found(detail)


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
