"""Whether the actions along a replay of approximate Q-learning fit epsilon-greedy."""

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.linear.replay import Lesson, Rule
from grader.diagnosis.linear.runs import Exercise
from grader.replay.chance import is_beyond_luck
from grader.replay.choices import Choices, explain
from grader.sandbox.trial import Trial
from reference.model import Bools

_LOW_EPSILON, _HIGH_EPSILON = 0.15, 0.85
_MARGIN = 1e-3
"""Of the largest weight: far more than rounding can move an action's value."""


def exploration_fault(
    exercise: Exercise, trial: Trial, lesson: Lesson, epsilon: float
) -> Finding | None:
    """An action that is surely not greedy has chance epsilon / n_actions, however ties break.

    The lesson alone decides. A run with a very different epsilon only helps to name the fault.
    """
    rule = exercise.rules[0]
    own = _choices(lesson, rule, epsilon)
    if own.fit(epsilon) and not _is_biased(own):
        return None
    other = _HIGH_EPSILON if epsilon < 0.5 else _LOW_EPSILON
    contrast = exercise.right_lesson(trial, {"epsilon": other})
    mistake, detail = explain([own, _choices(contrast, rule, other)] if contrast else [own])
    expected = epsilon * own.worse.mean(axis=1).sum()
    evidence = (
        ("Steps, epsilon", f"{len(own.worse)}, {epsilon:g}"),
        ("Actions that were not the best", f"{own.explored.sum()}; expected about {expected:.0f}"),
        ("By action", ", ".join(map(str, own.strayed.sum(axis=0)))),
    )
    return mistake.found(detail, evidence)


def _choices(lesson: Lesson, rule: Rule, epsilon: float) -> Choices:
    worse = _surely_worse(lesson, rule)
    taken = lesson.experience.actions[:, None] == np.arange(worse.shape[1])
    return Choices(epsilon, worse, taken & worse)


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


def _is_biased(choices: Choices) -> bool:
    """Given that it explored, each of the worse actions is as likely as the others."""
    taken, worse = choices.strayed[choices.explored], choices.worse[choices.explored]
    chances = worse / worse.sum(axis=1, keepdims=True)
    return any(map(is_beyond_luck, taken.T, chances.T))
