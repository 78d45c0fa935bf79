"""The mistakes that any learner can make, and those of a one-step update, as changes to replay."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from grader.findings import common
from grader.findings.naming import Mistake
from grader.replay.changes import Change, Known, columns, known, pieces
from grader.replay.steps import UNTAKEN, Steps
from reference.formulas import FORBIDDEN, mean_value
from reference.learners import ExpectedSarsa, Learner, QLearning, Row, Sarsa, Step
from reference.model import Ints

_USUAL = {
    "alpha": (0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.5, 0.8, 0.9, 1.0),
    "gamma": (*common.USUAL_GAMMAS, 0.85, 0.98, 0.999),
}
_WRONG = {"alpha": common.WRONG_ALPHA, "gamma": common.WRONG_GAMMA}


def _constants(values: Callable[[str], Iterable[float]]) -> Known:
    return tuple((_WRONG[name], Change({name: one})) for name in _WRONG for one in values(name))


USUAL_CONSTANTS = _constants(_USUAL.__getitem__)
"""Numbers that people write into their code in place of an argument."""
OTHER_CONSTANTS = _constants(lambda name: {n / 100 for n in range(1, 100)} - {*_USUAL[name]})


def _new_value(mistake: Mistake, *formulas: Callable[..., float]) -> Known:
    """In a formula, `q` is the old value, `r` the reward and `v` the next state's value."""
    return known(mistake, *(pieces(new_value=staticmethod(one)) for one in formulas))


def next_value(value_of: Callable[[Row, Step], float]) -> Change:
    return pieces(next_value=lambda self, row, step: value_of(row, step), on_policy=False)


def target_of(other: type[Learner]) -> Change:
    return pieces(next_value=other.next_value, on_policy=other.on_policy, formula=other.formula)


def _where_the_last_step_ended(steps: Steps) -> Ints:
    return np.concatenate([steps.state[:1], steps.next_state[:-1]])


def _whole_numbers(self: Learner, step: Step, *terms: float) -> None:
    Learner.learn(self, step, *terms)
    if math.isfinite(value := self.row(step.state)[step.action]):
        self.row(step.state)[step.action] = float(math.trunc(value))


_UNMASKED = {"terminated": False}
"""Code may read a terminal state's row, which stays zero unless a mistake writes to it."""
ONLY_THE_LAST_EPISODE = columns(skipped=lambda steps: steps.episode < steps.episode[-1:])
"""For code that starts again from zero in every episode."""

OF_PARAMETERS = (
    *known(common.NO_DISCOUNT, columns(gamma=1.0)),
    *known(common.NO_BOOTSTRAP, columns(gamma=0.0)),
    *known(common.WRONG_GAMMA, columns(gamma=lambda steps: steps.alpha)),
    *known(
        common.WRONG_ALPHA,
        columns(alpha=lambda steps: steps.gamma),
        columns(alpha=lambda steps: steps.given["alpha"]),  # Despite a schedule.
    ),
    *known(
        common.ALPHA_GAMMA_SWAPPED,
        columns(alpha=lambda steps: steps.gamma, gamma=lambda steps: steps.alpha),
    ),
    *known(
        Mistake(
            "alpha-complemented",
            "Your update gives the weight alpha to the old value, and 1 - alpha to the target.",
            "It should be the other way round: with a small alpha, a value changes only a little.",
        ),
        columns(alpha=lambda steps: 1 - steps.alpha),
    ),
)

OF_STEPS = (
    *known(common.STATE_NOT_ADVANCED, columns(state=lambda steps: steps.first_state)),
    *known(
        Mistake(
            "state-advanced-too-early",
            "Your code updates the value of the next state, not of the state that the agent left.",
            "Set your state variable to the next state after the update, not before it.",
        ),
        columns(state=lambda steps: steps.next_state),
        columns(state=lambda steps: steps.next_state, **_UNMASKED),
    ),
    *known(
        common.RESET_STATE_IGNORED,
        columns(state=_where_the_last_step_ended),
        columns(state=_where_the_last_step_ended, **_UNMASKED),
    ),
    *known(
        common.REWARD_DROPPED,
        columns(reward=0.0),
        columns(reward=lambda steps: steps.terminated * steps.reward),
    ),
    *known(common.NEVER_UPDATED, columns(skipped=True)),
    *known(
        common.TERMINAL_UPDATE_SKIPPED,
        columns(skipped=lambda steps: steps.terminated),
        columns(skipped=lambda steps: steps.terminated | steps.truncated),
    ),
    *known(
        Mistake(
            "truncated-update-skipped",
            "Your code makes no update for the step at which an episode is cut off (`truncated`).",
            "Leave the loop after the update, not before it.",
        ),
        columns(skipped=lambda steps: steps.truncated),
        columns(skipped=lambda steps: steps.truncated & ~steps.terminated),
    ),
)

OLD_VALUE_DROPPED = Mistake(
    "old-value-dropped",
    "Your update replaces the old value, instead of adding a correction to it.",
    "Check for `=` where you meant `+=`, and for an old value subtracted outside the brackets.",
)
OF_ARITHMETIC = (
    *_new_value(
        common.SIGN_ERROR,
        lambda q, r, v, alpha, gamma: q - alpha * (r + gamma * v - q),
        lambda q, r, v, alpha, gamma: q + alpha * (r + gamma * v + q),
        lambda q, r, v, alpha, gamma: q + alpha * (r - gamma * v - q),
        lambda q, r, v, alpha, gamma: q + alpha * (gamma * v - r - q),
        lambda q, r, v, alpha, gamma: q - alpha * (r + gamma * v + q),
    ),
    *_new_value(
        common.OLD_VALUE_NOT_SUBTRACTED, lambda q, r, v, alpha, gamma: q + alpha * (r + gamma * v)
    ),
    *_new_value(
        OLD_VALUE_DROPPED,
        lambda q, r, v, alpha, gamma: alpha * (r + gamma * v - q),
        lambda q, r, v, alpha, gamma: alpha * (r + gamma * v),
    ),
    *_new_value(
        Mistake(
            "old-value-subtracted-twice",
            "Your update multiplies the old value by 1 - alpha, and also subtracts it.",
            "Write either (1 - alpha) * old + alpha * target, or old + alpha * (target - old).",
        ),
        lambda q, r, v, alpha, gamma: (1 - alpha) * q + alpha * (r + gamma * v - q),
    ),
)

OF_BOOTSTRAPPING = (
    *known(
        Mistake(
            "done-inverted",
            "Your update adds the next state's value only when the episode is over.",
            "It should be the other way round: multiply by `1 - done`, or test `not done`.",
        ),
        columns(terminated=lambda steps: ~(steps.terminated | steps.truncated)),
    ),
    *known(
        common.TRUNCATION_AS_TERMINAL,
        columns(terminated=lambda steps: steps.terminated | steps.truncated),
    ),
    *known(
        Mistake(
            "bootstraps-past-the-end",
            "Your update adds the next state's value even when the episode has terminated.",
            "Nothing follows a terminal state. When `terminated` is true, use 0 for its value.",
        ),
        columns(**_UNMASKED),
        Change(
            {"next_state": lambda steps: steps.state, **_UNMASKED}, where=lambda s: s.terminated
        ),
    ),
    *_new_value(
        common.MISPLACED_BRACKET,
        lambda q, r, v, alpha, gamma: q + alpha * (r + gamma * (v - q)),
        lambda q, r, v, alpha, gamma: q + alpha * (gamma * (r + v) - q),
        lambda q, r, v, alpha, gamma: q + alpha * r + gamma * v - q,
    ),
)

INTEGER_TABLE = known(
    Mistake(
        "integer-table",
        "Your table holds whole numbers, so each update loses its fraction.",
        "Make the table from floats, such as 0.0, and check the `dtype` of an array.",
    ),
    pieces(learn=_whole_numbers),
)
_ONE_ROW = {"row": lambda self, state: self.q[0], "values": lambda self: self.q[:1] * len(self.q)}
ONE_ROW_FOR_ALL = Mistake(
    "shared-rows",
    "All the states share one row of your table, so an update to one state changes them all.",
    "`[row] * n` repeats the same list n times. Make a new list for each state.",
)
SHARED_ROWS = known(ONE_ROW_FOR_ALL, Change(pieces=_ONE_ROW), Change(_UNMASKED, _ONE_ROW))

_READS_CURRENT_STATE = (
    columns(next_state=lambda steps: steps.state),
    columns(next_state=lambda steps: steps.state, **_UNMASKED),
)
CURRENT_STATE = known(
    Mistake(
        "current-state-in-target",
        "Your target takes its value from the current state, not from the next state.",
        "Look the value up for the state that `env.step` returned.",
    ),
    *_READS_CURRENT_STATE,
)
SAME_ACTION = known(common.SAME_ACTION_IN_TARGET, next_value(lambda row, step: row[step.action]))
AS_EXPECTED_SARSA = known(
    Mistake(
        "expected-sarsa",
        "Your target averages the next state's values over the policy. That is Expected SARSA.",
        "The algorithm in the task uses a single one of the next state's values.",
    ),
    target_of(ExpectedSarsa),
)
OF_THE_MAXIMUM = (
    *known(common.MAX_OVER_CURRENT_STATE, *_READS_CURRENT_STATE),
    *known(
        common.MIN_INSTEAD_OF_MAX,
        next_value(lambda row, _: min(value for value in row if value != FORBIDDEN)),
    ),
    *known(common.MEAN_INSTEAD_OF_MAX, next_value(lambda row, _: mean_value(row))),
    *known(common.ARGMAX_INSTEAD_OF_MAX, next_value(lambda row, _: row.index(max(row)))),
    *known(common.MAX_CLIPPED_AT_ZERO, next_value(lambda row, _: max(0.0, *row))),
    *known(common.SARSA_INSTEAD_OF_Q, target_of(Sarsa)),
    *SAME_ACTION,
    *AS_EXPECTED_SARSA,
)
_BEST_OF_ALL = {"next_value": lambda self, row, step: max(map(max, self.q))}
WHOLE_TABLE = known(
    Mistake(
        "max-over-whole-table",
        "Your target uses the highest value in the whole table, not that of the next state.",
        "Take the maximum of one row only: the row of the state that the step led to.",
    ),
    Change(pieces=_BEST_OF_ALL),
    Change(_UNMASKED, _BEST_OF_ALL),
)
OF_THE_NEXT_ACTION = (
    *CURRENT_STATE,
    *known(
        Mistake(
            "q-instead-of-sarsa",
            "Your target uses the next state's highest value. That is Q-learning, not SARSA.",
            "Choose the next action first, random or not, and use its value in the target.",
        ),
        target_of(QLearning),
    ),
    *SAME_ACTION,
    *AS_EXPECTED_SARSA,
)
WITH_UNSEEN_ACTIONS = (
    *known(
        Mistake(
            "next-action-not-taken",
            "Your target uses one action for the next state, and your agent then takes another.",
            "Choose the next action once. Use it in the target, and take it in the next step.",
        ),
        columns(next_action=UNTAKEN),
    ),
    *known(
        common.STATE_NOT_ADVANCED.reworded(
            "sarsa", hint="At the end of each step, move on to the next state and the next action."
        ),
        columns(state=lambda steps: steps.first_state, next_action=UNTAKEN),
    ),
)
"""An on-policy learner's mistakes that fit many tables, and so are tried last."""

ANY_LEARNER = (*OF_STEPS, *OF_PARAMETERS, *OF_ARITHMETIC)
ANY_TD_LEARNER = (*ANY_LEARNER, *OF_BOOTSTRAPPING, *INTEGER_TABLE)
