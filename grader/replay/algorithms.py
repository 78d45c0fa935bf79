"""The algorithms that can be replayed, each with its variants and the mistakes of its own."""

import math
from dataclasses import replace

from grader.findings.naming import Mistake
from grader.replay import catalogue, dyna, returns
from grader.replay.catalogue import ANY_TD_LEARNER, SHARED_ROWS, next_value, target_of
from grader.replay.changes import Algorithm, Change, Known, known, pieces
from reference import learners
from reference.formulas import mean_value
from reference.learners import DoubleQ, Learner, Row, Step

_OTHER = Mistake(
    "wrong-algorithm", "", "Compare your update with the formula of the algorithm in the task."
)
_USUAL_N = [{"n": n} for n in (2, 3, 4, 5)]
_AVERAGING = {"alpha": math.nan}


def _handed_in(title: str, *ways: Change) -> Known:
    message = f"Your code is {title}, which is not the algorithm that this task asks for."
    return known(_OTHER.reworded(title.lower().replace(" ", "-"), message=message), *ways)


_AS = {
    "q-learning": _handed_in("Q-learning", Change(learner=learners.QLearning)),
    "sarsa": _handed_in("SARSA", Change(learner=learners.Sarsa)),
    "expected-sarsa": _handed_in("Expected SARSA", Change(learner=learners.ExpectedSarsa)),
    "n-step-sarsa": _handed_in(
        "n-step SARSA", *(Change(learner=learners.NStepSarsa, parameters=n) for n in _USUAL_N)
    ),
    "n-step-q": _handed_in(
        "n-step Q-learning", *(Change(learner=learners.NStepQ, parameters=n) for n in _USUAL_N)
    ),
    "sarsa-lambda": _handed_in(
        "SARSA with eligibility traces",
        *(
            Change(pieces={"kind": kind}, learner=learners.SarsaLambda, parameters={"lam": lam})
            for lam in (0.5, 0.7, 0.8, 0.9, 0.95)
            for kind in ("accumulating", "replacing")
        ),
    ),
    "monte-carlo": _handed_in(
        "Monte Carlo",
        *(
            Change(rate, {"first_visit": first, "backward": backward}, learners.MonteCarlo)
            for rate in ({}, _AVERAGING)
            for first, backward in ((True, False), (False, False), (False, True))
        ),
    ),
}
AS_DOUBLE_Q = _handed_in(
    "Double Q-learning", Change(learner=DoubleQ), Change(pieces=returns.MEAN, learner=DoubleQ)
)


def _control(*besides: str) -> Known:
    """The mistakes of any table of action values. The algorithms left out have other names."""
    others = (way for name, ways in _AS.items() if name not in besides for way in ways)
    return (*SHARED_ROWS, *others)


def _both_tables(self: DoubleQ, step: Step) -> None:
    self.update_table(self.q[0], self.q[1], step)
    self.update_table(self.q[1], self.q[0], step)


def _own_table(self: DoubleQ, own: Row, other: Row) -> float:
    return max(own)


_TWICE = {"values": lambda self: [[2 * value for value in row] for row in self.q]}
_ONE_STEP = ("q-learning", "sarsa", "expected-sarsa")
_Q_LEARNING = Algorithm(
    learners.QLearning,
    (*ANY_TD_LEARNER, *catalogue.OF_THE_MAXIMUM, *catalogue.WHOLE_TABLE, *_control(*_ONE_STEP)),
    last_resort=AS_DOUBLE_Q,
)
_SARSA = Algorithm(
    learners.Sarsa,
    (*ANY_TD_LEARNER, *catalogue.OF_THE_NEXT_ACTION, *_control(*_ONE_STEP)),
    last_resort=catalogue.WITH_UNSEEN_ACTIONS,
)
_EXPECTED_SARSA = Algorithm(
    learners.ExpectedSarsa,
    (
        *ANY_TD_LEARNER,
        *catalogue.CURRENT_STATE,
        *catalogue.SAME_ACTION,
        *known(
            Mistake(
                "wrong-action-probabilities",
                "Your target weights the next state's values by wrong action probabilities.",
                "Each action has epsilon / n_actions, and the best one has 1 - epsilon on top.",
            ),
            next_value(lambda row, _: mean_value(row)),
            next_value(lambda row, s: (1 - s.epsilon) * max(row) + s.epsilon * sum(row)),
            next_value(lambda row, s: s.epsilon * max(row) + (1 - s.epsilon) * mean_value(row)),
            next_value(
                lambda row, s: (
                    (1 - s.epsilon) * max(row) + s.epsilon * (mean_value(row) - max(row) / len(row))
                )
            ),
        ),
        *known(
            Mistake(
                "ties-counted-twice",
                "When several actions are best, your target gives each of them all of 1 - epsilon.",
                "Share 1 - epsilon among the tied actions, so that the probabilities add up to 1.",
            ),
            next_value(
                lambda row, s: (
                    (1 - s.epsilon) * max(row) * row.count(max(row)) + s.epsilon * mean_value(row)
                )
            ),
        ),
        *_control("expected-sarsa"),
    ),
    impostors=_AS["q-learning"],
)
_DOUBLE_Q = Algorithm(
    DoubleQ,
    (
        *ANY_TD_LEARNER,
        *catalogue.CURRENT_STATE,
        *known(
            Mistake(
                "same-table-in-target",
                "Your target finds the best next action and takes its value from the same table.",
                "Find the best action in the table that you update. Take its value from the other.",
            ),
            pieces(judged_value=_own_table),
            pieces(judged_value=lambda self, own, other: max(other)),
        ),
        *known(
            Mistake(
                "tables-swapped-in-target",
                "Your target finds the best next action in the table that is not being updated.",
                "Find the best action in the table that you update. Take its value from the other.",
            ),
            pieces(judged_value=lambda self, own, other: DoubleQ.judged_value(self, other, own)),
        ),
        *known(
            Mistake(
                "both-tables-updated",
                "Your code updates both tables at every step.",
                "Toss a coin at each step, and update only the table that it picks.",
            ),
            pieces(update=_both_tables),
        ),
        *known(
            Mistake(
                "tables-share-rows",
                "Your two tables are the same in memory, so an update to one changes both.",
                "Build each table separately. `=` and a dict's or list's `copy` share the rows.",
            ),
            Change(pieces=_TWICE, learner=learners.QLearning),
        ),
        *_AS["q-learning"],
    ),
    variants={"answer": {"sum": Change(), "mean": Change(pieces=returns.MEAN)}},
    monotone=False,
    impostors=known(
        Mistake(
            "one-table-never-updated",
            "Your code always updates the same one of its two tables.",
            "Toss a new coin at each step, and update each table half of the time.",
        ),
        pieces(update=lambda self, step: self.update_table(*self.q, step)),
    ),
)


def _n_step(learner: type[Learner], like: Algorithm, target: Known) -> Algorithm:
    mistakes = (
        *ANY_TD_LEARNER,
        *target,
        *returns.OF_N_STEPS,
        *_control("n-step-sarsa", "n-step-q"),
    )
    return replace(
        like, learner=learner, mistakes=mistakes, needs=(*like.needs, "n"), one_step=False
    )


_N_STEP_AS_Q = known(_AS["n-step-q"][0][0], target_of(learners.QLearning))
_N_STEP_AS_SARSA = known(_AS["n-step-sarsa"][0][0], target_of(learners.Sarsa))
_OF_THE_MAXIMUM = tuple(one for one in catalogue.OF_THE_MAXIMUM if "sarsa" not in one[0].code)

ALGORITHMS = {
    "q-learning": _Q_LEARNING,
    "sarsa": _SARSA,
    "expected-sarsa": _EXPECTED_SARSA,
    "double-q": _DOUBLE_Q,
    "n-step-sarsa": _n_step(learners.NStepSarsa, _SARSA, (*catalogue.CURRENT_STATE, *_N_STEP_AS_Q)),
    "n-step-q": _n_step(learners.NStepQ, _Q_LEARNING, (*_OF_THE_MAXIMUM, *_N_STEP_AS_SARSA)),
    "sarsa-lambda": Algorithm(
        learners.SarsaLambda,
        (
            *ANY_TD_LEARNER,
            *catalogue.OF_THE_NEXT_ACTION,
            *returns.OF_TRACES,
            *_control("sarsa-lambda"),
        ),
        needs=("alpha", "gamma", "epsilon", "lam"),
        variants=returns.TRACES,
        monotone=False,
        one_step=False,
    ),
    "monte-carlo": Algorithm(
        learners.MonteCarlo,
        (
            *returns.OF_RETURNS,
            *catalogue.INTEGER_TABLE,
            *returns.OF_MEANS,
            *_control("monte-carlo"),
        ),
        needs=("gamma", "epsilon"),
        variants=returns.VISITS,
        one_step=False,
    ),
    "td-evaluation": Algorithm(
        learners.TdEvaluation,
        (*ANY_TD_LEARNER, *catalogue.CURRENT_STATE, *_AS["monte-carlo"]),
        needs=("alpha", "gamma"),
        by_state=True,
    ),
    "dyna-q": replace(
        _Q_LEARNING,
        mistakes=(*_Q_LEARNING.mistakes, *dyna.mistakes(_Q_LEARNING.mistakes)),
        needs=("alpha", "gamma", "epsilon", "planning_steps"),
        last_resort=(),
    ),
}

MONTE_CARLO_EVALUATION = replace(
    ALGORITHMS["monte-carlo"],
    mistakes=(
        *returns.OF_RETURNS,
        *returns.OF_MEANS,
        *returns.as_td(learners.TdEvaluation),
    ),
    needs=("gamma",),
    by_state=True,
)


def of_own_class(learner: type[Learner]) -> Algorithm:
    """An instructor's algorithm. Nothing is assumed of it, and it has the general mistakes."""
    mistakes = (*ANY_TD_LEARNER, *catalogue.CURRENT_STATE, *_control())
    return Algorithm(learner, mistakes, (), monotone=False, one_step=False)
