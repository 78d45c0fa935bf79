"""The known mistakes of tabular learners: what a student is told, and how to replay each."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.diagnosis.tabular.replay import UNTAKEN, Rule, best, taken
from grader.findings import common
from grader.findings.naming import Mistake

FITTED = object()
"""Stands for a constant alpha or gamma, whose value is found from the table."""

Way = dict[str, Any]
"""The fields of `Rule` that one way of making a mistake changes. In an `update`, `q` is the old
value, `r` the reward, `v` the next state's worth, `a` alpha and `g` gamma."""


@dataclass(frozen=True)
class Algorithm:
    rule: Rule
    mistakes: tuple[tuple[Mistake, Way], ...]


def _known(mistake: Mistake, *ways: Way) -> tuple[tuple[Mistake, Way], ...]:
    return tuple((mistake, way) for way in ways)


_ANY_LEARNER = (
    *_known(common.NO_DISCOUNT, {"gamma": lambda given: 1.0}),
    *_known(common.NO_BOOTSTRAP, {"gamma": lambda given: 0.0}),
    *_known(common.WRONG_GAMMA, {"gamma": FITTED}),
    *_known(common.WRONG_ALPHA, {"alpha": FITTED}),
    *_known(
        common.ALPHA_GAMMA_SWAPPED,
        {"alpha": lambda given: given.gamma, "gamma": lambda given: given.alpha},
    ),
    *_known(
        Mistake(
            "alpha-complemented",
            "It gives the weight `alpha` to the old value, and the rest to the target.",
            "With a small alpha, should an entry move a little or a lot?",
        ),
        {"alpha": lambda given: 1 - given.alpha},
    ),
    *_known(
        common.SIGN_ERROR,
        {"update": lambda q, r, v, a, g: q - a * (r + g * v - q)},
        {"update": lambda q, r, v, a, g: q + a * (r + g * v + q)},
        {"update": lambda q, r, v, a, g: q + a * (r - g * v - q)},
        {"update": lambda q, r, v, a, g: q + a * (g * v - r - q)},
        {"update": lambda q, r, v, a, g: q - a * (r + g * v + q)},
    ),
    *_known(common.OLD_VALUE_NOT_SUBTRACTED, {"update": lambda q, r, v, a, g: q + a * (r + g * v)}),
    *_known(
        Mistake(
            "old-value-dropped",
            "The update replaces the entry instead of adjusting it.",
            "With alpha near 0, the entry should stay almost as it was. Does yours?",
        ),
        {"update": lambda q, r, v, a, g: a * (r + g * v - q)},
        {"update": lambda q, r, v, a, g: a * (r + g * v)},
    ),
    *_known(
        Mistake(
            "old-value-subtracted-twice",
            "It both shrinks the old value and subtracts it from the target.",
            "The update can be written as a weighted mean or as a correction. Yours mixes the two.",
        ),
        {"update": lambda q, r, v, a, g: (1 - a) * q + a * (r + g * v - q)},
    ),
    *_known(
        common.MISPLACED_BRACKET,
        {"update": lambda q, r, v, a, g: q + a * (r + g * (v - q))},
        {"update": lambda q, r, v, a, g: q + a * (g * (r + v) - q)},
        {"update": lambda q, r, v, a, g: q + a * r + g * v - q},
    ),
    *_known(
        common.REWARD_DROPPED,
        {"reward": lambda steps: 0 * steps.reward},
        {"reward": lambda steps: steps.terminated * steps.reward},
    ),
    *_known(common.NEVER_UPDATED, {"skipped": lambda steps: np.ones_like(steps.terminated)}),
    *_known(
        common.TERMINAL_UPDATE_SKIPPED,
        {"skipped": lambda steps: steps.terminated},
        {"skipped": lambda steps: steps.terminated | steps.truncated},
    ),
    *_known(
        Mistake(
            "truncated-update-skipped",
            "It does not learn from the step at which an episode is truncated.",
            "That step is as real as any other. Does your loop end before or after its update?",
        ),
        {"skipped": lambda steps: steps.truncated},
        {"skipped": lambda steps: steps.truncated & ~steps.terminated},
    ),
    *_known(
        common.TRUNCATION_AS_TERMINAL, {"final": lambda steps: steps.terminated | steps.truncated}
    ),
    *_known(common.STATE_NOT_ADVANCED, {"written": lambda steps: steps.first_state}),
    *_known(
        Mistake(
            "state-advanced-too-early",
            "It updates the state that a step led to, not the one that it left.",
            "The update needs both states. Is one overwritten before it?",
        ),
        {"written": lambda steps: steps.next_state},
    ),
    *_known(
        Mistake(
            "integer-table",
            "The table holds whole numbers, so each update loses its fraction.",
            "Check the type of the array's elements.",
        ),
        {"stored": lambda value: float(math.trunc(value))},
    ),
)

SHARED_ROWS = Mistake(
    "shared-rows",
    "All states share one row of the table, so an update to one changes them all.",
    "Repeating a list repeats the reference to it, not its contents.",
)

_ACTION_VALUES = (
    *_ANY_LEARNER,
    *_known(SHARED_ROWS, {"shared": True}),
    *_known(
        Mistake(
            "expected-sarsa",
            "The target is the next state's mean under epsilon-greedy: that is Expected SARSA.",
            "Which single value of the next state does the task's algorithm use?",
        ),
        {"future": lambda row, _, eps: (1 - eps) * max(row) + eps * sum(row) / len(row)},
    ),
    *_known(
        common.SAME_ACTION_IN_TARGET, {"future": taken, "next_action": lambda steps: steps.action}
    ),
)

_CURRENT_STATE = _known(
    Mistake(
        "current-state-in-target",
        "The target takes its value from the state that was left, not from the next one.",
        common.MAX_OVER_CURRENT_STATE.hint,
    ),
    {"read": lambda steps: steps.state},
)

Q_LEARNING = Algorithm(
    Rule(),
    (
        *_ACTION_VALUES,
        *_known(common.MAX_OVER_CURRENT_STATE, {"read": lambda steps: steps.state}),
        *_known(common.MIN_INSTEAD_OF_MAX, {"future": lambda row, *_: min(row)}),
        *_known(common.MEAN_INSTEAD_OF_MAX, {"future": lambda row, *_: sum(row) / len(row)}),
        *_known(common.ARGMAX_INSTEAD_OF_MAX, {"future": lambda row, *_: row.index(max(row))}),
        *_known(common.MAX_CLIPPED_AT_ZERO, {"future": lambda row, *_: max(0.0, *row)}),
        *_known(common.SARSA_INSTEAD_OF_Q, {"future": taken}),
    ),
)

SARSA = Algorithm(
    Rule(future=taken),
    (
        *_ACTION_VALUES,
        *_known(
            Mistake(
                "q-instead-of-sarsa",
                "The target uses the next state's best value: that is Q-learning, not SARSA.",
                "SARSA learns the value of what the agent really does next, exploring included.",
            ),
            {"future": best},
        ),
        *_CURRENT_STATE,
        *_known(  # Where the action is not advanced either, the target's action is never taken.
            common.STATE_NOT_ADVANCED.reworded(
                "tabular",
                hint="After a step, do your variables hold the new state and the new action?",
            ),
            {
                "written": lambda steps: steps.first_state,
                "next_action": lambda steps: np.full_like(steps.action, UNTAKEN),
            },
        ),
    ),
)

TD_EVALUATION = Algorithm(
    Rule(),
    (
        *_ANY_LEARNER,
        *_CURRENT_STATE,
    ),
)

ACTION_CHOSEN_TWICE = Mistake(
    "next-action-not-taken",
    "The target uses one action of the next state, and the agent then takes another.",
    "How often do you choose an action in each step?",
)
