"""The known mistakes of tabular learners: what a student is told, and how to replay each."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.diagnosis.naming import Mistake
from grader.diagnosis.tabular.replay import UNTAKEN, Rule, best, taken

FITTED = object()
"""Stands for a constant alpha or gamma, whose value is found from the table."""

Way = dict[str, Any]
"""The fields of `Rule` that one way of making a mistake changes. In an `update`, `q` is the old
value, `r` the reward, `v` the next state's worth, `a` alpha and `g` gamma."""


@dataclass(frozen=True)
class Algorithm:
    rule: Rule
    mistakes: tuple[tuple[Mistake, Way], ...]


def _known(code: str, message: str, hint: str, *ways: Way) -> tuple[tuple[Mistake, Way], ...]:
    return tuple((Mistake(code, message, hint), way) for way in ways)


_ANY_LEARNER = (
    *_known(
        "no-discount",
        "The next state's value is not discounted.",
        "Where does your update use `gamma`?",
        {"gamma": lambda given: 1.0},
    ),
    *_known(
        "no-bootstrap",
        "The target is the reward alone, with nothing for the next state.",
        "Only a step that terminates the episode has no future.",
        {"gamma": lambda given: 0.0},
    ),
    *_known(
        "wrong-gamma",
        "It discounts by a number of its own, not by the `gamma` that it is given.",
        "The arguments differ from run to run. Look for a constant that hides this one.",
        {"gamma": FITTED},
    ),
    *_known(
        "wrong-alpha",
        "It learns at a rate of its own, not at the `alpha` that it is given.",
        "The arguments differ from run to run. Look for a constant that hides this one.",
        {"alpha": FITTED},
    ),
    *_known(
        "alpha-gamma-swapped",
        "It uses `gamma` as the learning rate and `alpha` as the discount.",
        "Compare the order of your parameters with the task's, in every call.",
        {"alpha": lambda given: given.gamma, "gamma": lambda given: given.alpha},
    ),
    *_known(
        "alpha-complemented",
        "It gives the weight `alpha` to the old value, and the rest to the target.",
        "With a small alpha, should an entry move a little or a lot?",
        {"alpha": lambda given: 1 - given.alpha},
    ),
    *_known(
        "sign-error",
        "One term of the update has the wrong sign.",
        "An update should move the entry towards its target. Try yours on small numbers.",
        {"update": lambda q, r, v, a, g: q - a * (r + g * v - q)},
        {"update": lambda q, r, v, a, g: q + a * (r + g * v + q)},
        {"update": lambda q, r, v, a, g: q + a * (r - g * v - q)},
        {"update": lambda q, r, v, a, g: q + a * (g * v - r - q)},
        {"update": lambda q, r, v, a, g: q - a * (r + g * v + q)},
    ),
    *_known(
        "old-value-not-subtracted",
        "It adds a share of the whole target, not of the target's difference from the old value.",
        "What should happen to an entry that already equals its target?",
        {"update": lambda q, r, v, a, g: q + a * (r + g * v)},
    ),
    *_known(
        "old-value-dropped",
        "The update replaces the entry instead of adjusting it.",
        "With alpha near 0, the entry should stay almost as it was. Does yours?",
        {"update": lambda q, r, v, a, g: a * (r + g * v - q)},
        {"update": lambda q, r, v, a, g: a * (r + g * v)},
    ),
    *_known(
        "old-value-subtracted-twice",
        "It both shrinks the old value and subtracts it from the target.",
        "The update can be written as a weighted mean or as a correction. Yours mixes the two.",
        {"update": lambda q, r, v, a, g: (1 - a) * q + a * (r + g * v - q)},
    ),
    *_known(
        "misplaced-bracket",
        "`alpha` or `gamma` multiplies the wrong terms of the update.",
        "Check what each pair of brackets encloses.",
        {"update": lambda q, r, v, a, g: q + a * (r + g * (v - q))},
        {"update": lambda q, r, v, a, g: q + a * (g * (r + v) - q)},
        {"update": lambda q, r, v, a, g: q + a * r + g * v - q},
    ),
    *_known(
        "reward-dropped",
        "The reward of a step does not reach the table.",
        "Follow the reward from `env.step` to your target.",
        {"reward": lambda steps: 0 * steps.reward},
        {"reward": lambda steps: steps.terminated * steps.reward},
    ),
    *_known(
        "table-not-updated",
        "The table that it returns is never written to.",
        "Is the new value stored, and in the same table that you return?",
        {"skipped": lambda steps: np.ones_like(steps.terminated)},
    ),
    *_known(
        "terminal-update-skipped",
        "It does not learn from the step that ends an episode.",
        "That step carries the largest reward. Does your loop end before or after its update?",
        {"skipped": lambda steps: steps.terminated},
        {"skipped": lambda steps: steps.terminated | steps.truncated},
    ),
    *_known(
        "truncated-update-skipped",
        "It does not learn from the step at which an episode is truncated.",
        "That step is as real as any other. Does your loop end before or after its update?",
        {"skipped": lambda steps: steps.truncated},
        {"skipped": lambda steps: steps.truncated & ~steps.terminated},
    ),
    *_known(
        "truncation-as-terminal",
        "It treats a truncated step as if the next state were worth nothing.",
        "Both flags end the episode, but only one says that the world would not have gone on.",
        {"final": lambda steps: steps.terminated | steps.truncated},
    ),
    *_known(
        "state-not-advanced",
        "Every update goes to the state in which the episode began.",
        "After a step, which state is the agent in? Does your variable say so?",
        {"written": lambda steps: steps.first_state},
    ),
    *_known(
        "state-advanced-too-early",
        "It updates the state that a step led to, not the one that it left.",
        "The update needs both states. Is one overwritten before it?",
        {"written": lambda steps: steps.next_state},
    ),
    *_known(
        "integer-table",
        "The table holds whole numbers, so each update loses its fraction.",
        "Check the type of the array's elements.",
        {"stored": lambda value: float(math.trunc(value))},
    ),
)

_ACTION_VALUES = (
    *_ANY_LEARNER,
    *_known(
        "shared-rows",
        "All states share one row of the table, so an update to one changes them all.",
        "Repeating a list repeats the reference to it, not its contents.",
        {"shared": True},
    ),
    *_known(
        "expected-sarsa",
        "The target averages the next state's values under epsilon-greedy: that is Expected SARSA.",
        "Which single value of the next state does the task's algorithm use?",
        {"future": lambda row, _, eps: (1 - eps) * max(row) + eps * sum(row) / len(row)},
    ),
    *_known(
        "same-action-in-target",
        "The target takes the next state's value for the action that was just taken.",
        "The action that led to a state says nothing of what follows there.",
        {"future": taken, "next_action": lambda steps: steps.action},
    ),
)

_WHICH_STATE = "The target looks ahead. Which state's value should it read?"

Q_LEARNING = Algorithm(
    Rule(),
    (
        *_ACTION_VALUES,
        *_known(
            "max-over-current-state",
            "The target takes the best value of the state that was left, not of the next one.",
            _WHICH_STATE,
            {"read": lambda steps: steps.state},
        ),
        *_known(
            "min-instead-of-max",
            "The target takes the next state's worst value.",
            "These are rewards, not costs. What would a good agent do in the next state?",
            {"future": lambda row, *_: min(row)},
        ),
        *_known(
            "mean-instead-of-max",
            "The target takes the mean of the next state's values.",
            "That values a random walk. What would a good agent do in the next state?",
            {"future": lambda row, *_: sum(row) / len(row)},
        ),
        *_known(
            "argmax-instead-of-max",
            "The target takes the number of the best action, not its value.",
            "Print what you multiply by gamma.",
            {"future": lambda row, *_: row.index(max(row))},
        ),
        *_known(
            "max-clipped-at-zero",
            "The next state's best value is never taken to be below zero.",
            "What does your search for the maximum give when all the values are negative?",
            {"future": lambda row, *_: max(0.0, *row)},
        ),
        *_known(
            "sarsa-instead-of-q",
            "The target uses the action that is taken next: that is SARSA, not Q-learning.",
            "Q-learning's target does not depend on what the agent does next.",
            {"future": taken},
        ),
    ),
)

SARSA = Algorithm(
    Rule(future=taken),
    (
        *_ACTION_VALUES,
        *_known(
            "q-instead-of-sarsa",
            "The target uses the next state's best value: that is Q-learning, not SARSA.",
            "SARSA learns the value of what the agent really does next, exploring included.",
            {"future": best},
        ),
        *_known(
            "current-state-in-target",
            "The target reads the row of the state that was left, not of the next one.",
            _WHICH_STATE,
            {"read": lambda steps: steps.state},
        ),
        *_known(  # Where the action is not advanced either, the target's action is never taken.
            "state-not-advanced",
            "Every update goes to the state in which the episode began.",
            "After a step, do your variables hold the new state and the new action?",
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
        *_known(
            "current-state-in-target",
            "The target takes the value of the state that was left, not of the next one.",
            _WHICH_STATE,
            {"read": lambda steps: steps.state},
        ),
    ),
)

NONZERO_START = Mistake(
    "nonzero-start",
    "Its table is not all zeros before the first step.",
    "The task fixes the starting values, so that your updates can be checked exactly.",
)
NOT_FINITE = Mistake(
    "non-finite-table",
    "Its table holds NaN or infinity, and no known mistake explains that.",
    "Check the starting values, any division, and whether an update can overshoot its target.",
)
ACTION_CHOSEN_TWICE = Mistake(
    "next-action-not-taken",
    "The target uses one action of the next state, and the agent then takes another.",
    "How often do you choose an action in each step?",
)
