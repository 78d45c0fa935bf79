"""Finds the interface that grades a part with an `algorithm`."""

from grader.interfaces.adapter import Homework
from grader.interfaces.base import Interface

PLANNERS = (
    "policy-evaluation",
    "value-iteration",
    "policy-iteration",
    "policy-improvement",
    "bellman-backup",
)
LEARNERS = (
    "q-learning",
    "sarsa",
    "expected-sarsa",
    "double-q",
    "n-step-sarsa",
    "n-step-q",
    "sarsa-lambda",
    "monte-carlo",
    "td-evaluation",
    "dyna-q",
)
NAMES = (*LEARNERS, *PLANNERS)


def interface_for(homework: Homework) -> Interface:
    """Raises ValueError if the part's keys do not suit its algorithm."""
    if homework.algorithm in PLANNERS:
        from grader.interfaces.planners.part import Planner

        return Planner(homework)
    from grader.interfaces.adapted_learner import AdaptedLearner

    return AdaptedLearner(homework)
