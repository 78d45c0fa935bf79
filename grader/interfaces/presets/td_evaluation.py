"""`td-evaluation`: the values must be what TD(0) makes of the steps of a given policy."""

import functools
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from grader.cases import fairness
from grader.cases.case import Case
from grader.core.records import Record
from grader.core.rounding import stored
from grader.core.settings import Scoring
from grader.figures import comparisons
from grader.figures.kinds import Figure
from grader.interfaces.control import Parameters
from grader.interfaces.learning import REPLAYED, Learning, is_usable, nearest_right, rms
from grader.replay.algorithms import ALGORITHMS
from grader.replay.examination import Examined
from grader.replay.given_policy import usual_actions
from grader.replay.runs import Run
from grader.sandbox.failures import Expectations
from reference.evaluation import evaluate, occupancy
from reference.model import Floats, World
from reference.policies import epsilon_greedy

_LEAST_SPREAD = 1e-6
_DIGITS = 9


class Truth(NamedTuple):
    values: Floats
    visits: Floats
    """How often an episode leaves each state."""
    spread: float
    """The error of the best constant."""


class TdEvaluation(Learning):
    name = "td-evaluation"
    driver = "td_evaluation"
    expected = Expectations(
        defines="a function `evaluate(env, policy, episodes, alpha, gamma)`",
        returns="a list or array with one number for each state",
    )
    weights = {"update": 0.75, "result": 0.25}
    Parameters = Parameters
    algorithm = ALGORITHMS["td-evaluation"]
    arguments = ("policy", "episodes", "alpha", "gamma")

    def assess(self, case: Case, outcome: Examined, run: Run) -> dict[str, Any]:
        truth = _truth_of(case)
        error = rms(run.table[:, 0] - truth.values, truth.visits)
        quality = round(max(0.0, 1 - error / truth.spread), _DIGITS) if is_usable(run) else None
        replayed = None if outcome.record.measures["update"] else nearest_right(outcome, run)
        data = {"values": stored(run.table[:, 0]), "replay": replayed}
        return {"quality": quality, "measures": {"value_error": error}, "data": data}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        values, replayed = record.data["values"], record.data["replay"]
        if replayed:
            return [comparisons.values(case, values, replayed, REPLAYED)]
        return [comparisons.values(case, values, _truth_of(case).values, "True values")]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        truth = _truth_of(case)
        if not np.isfinite(truth.values).all():
            return "the policy's values are not finite; give a gamma below 1"
        if truth.spread < _LEAST_SPREAD:
            return "all the states that the policy visits have one value, so a guess would do"
        return None

    def suits(self, case: Case) -> bool:
        return fairness.is_testing(case.yardstick)


def _truth_of(case: Case) -> Truth:
    given = case.parameters
    return _truth(case.world, given.gamma, given.epsilon, given.max_steps)


@functools.lru_cache(maxsize=256)
def _truth(world: World, gamma: float, epsilon: float, max_steps: int) -> Truth:
    policy = epsilon_greedy(world.model, usual_actions(world), epsilon)
    values = evaluate(replace(world.model, gamma=gamma), policy)
    visits = occupancy(replace(world.model, gamma=1.0), policy, max_steps)
    with np.errstate(invalid="ignore"):
        return Truth(values, visits, rms(values - np.average(values, weights=visits), visits))


INTERFACE = TdEvaluation()
