"""`model-based`: count the steps taken into a model, then solve that model."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field, NonNegativeInt

from grader.cases import fairness
from grader.cases.case import Case
from grader.core.records import Finding, Frozen, Record
from grader.core.rounding import stored
from grader.core.settings import Scoring, Settings
from grader.diagnosis.model import counting, gathering, solving
from grader.diagnosis.model.counting import Estimate, Tally
from grader.diagnosis.model.solving import LearntModel
from grader.figures import comparisons
from grader.figures.kinds import Figure
from grader.interfaces import small_case
from grader.interfaces.base import Interface
from grader.interfaces.credit import by_method
from grader.sandbox.failures import Expectations
from grader.sandbox.hurdles import Aspect, Hurdle
from grader.sandbox.trial import Stage, Trial
from reference.evaluation import reachable
from reference.maze import MazeError
from reference.model import Floats
from reference.policies import greedy_policy

_MOST_ENTRIES = 2_000_000
"""The size limit of a table by state, action and next state. Taxi has 1,500,000."""
_FEWEST_TRIES = 10
"""How often each of three random walks must try every action of a generated maze."""
_FEWEST_REWARDS = 5
"""How many rewards each walk must meet. Without any, a table of zeros solves the model."""


class Parameters(Settings):
    steps: int = Field(10_000, ge=1, le=1_000_000, description="Passed to learn.")
    gamma: float = Field(0.98, gt=0, lt=1, description="Passed to learn.")
    max_steps: int = Field(200, ge=1, description="Episodes are truncated at this length.")


class Answer(Frozen):
    probabilities: list[tuple[NonNegativeInt, float]]
    """(flat index, value) of the entries that are not zero."""
    rewards: list[tuple[NonNegativeInt, float]]
    q: list[list[float]]


class ModelBased(Interface):
    name = "model-based"
    driver = "model_based"
    expected = Expectations(
        defines="a function `learn(env, steps, gamma)`",
        returns="`probabilities, rewards, q`: two tables by state, action and next state, "
        "and one by state and action",
    )
    Parameters = Parameters
    weights = {"model": 0.4, "planning": 0.4, "result": 0.2}

    def measure(self, case: Case, trial: Trial) -> Record:
        model = case.world.model
        run = trial.run(Stage(case.parameters.model_dump(), model), Answer)
        if run.answer is None or run.experience is None:
            return run.record
        try:
            theirs, q = _read(run.answer, model.n_states, model.n_actions)
        except (IndexError, ValueError, OverflowError):
            return trial.bad_answer(run, "Your tables have the wrong shape.")
        tally = Tally.of(run.experience)
        counted = LearntModel(tally.estimate, tally.tried, case.parameters.gamma)
        with np.errstate(all="ignore"):
            measures, findings = _judge(case, tally, counted, theirs, q)
        policy = greedy_policy(model, np.nan_to_num(q))
        return run.measured(
            quality=case.yardstick.quality(policy) if np.isfinite(q).all() else None,
            measures=measures,
            findings=findings,
            data={
                "policy": policy.tolist(),
                "q": stored(q),
                "solved": stored(counted.problem(case.world).q),
                "visits": run.experience.counts.sum(axis=(1, 2)).tolist(),
            },
        )

    def hurdles(self, case: Case, trial: Trial) -> list[Hurdle]:
        checks = dict.fromkeys(("model", "planning"), Aspect.UPDATE)
        return [small_case.hurdle(self, case, checks, lines=200_000, steps=400)]

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """The right method on a sound experience earns the result, whatever luck it had."""
        return by_method(record, self.weights, scoring.ramp(record.quality), also=["covered"])

    def figures(self, case: Case, record: Record) -> list[Figure]:
        data = record.data
        return [
            comparisons.action_values(case, data["q"], data["solved"], "From your own steps"),
            comparisons.policies(case, data["policy"]),
            *comparisons.experience(case, data),
        ]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        model = case.world.model
        if too_large := _too_large(case):
            return too_large
        acting = reachable(model)
        endings = acting[:, None, None] & model.terminated & (model.probability > 0)
        if acting[model.next_state[endings]].any():
            return (
                "reaching one of its states sometimes ends the episode and sometimes does not, "
                "which a table of next states cannot express"
            )
        if reason := super().unfair_reason(case, scoring):
            return reason
        if case.points and _seldom_pays(case):
            return (
                f"a random walk of {case.parameters.steps:,} steps meets hardly any reward here, "
                "so there would be nothing to solve; raise parameters.steps"
            )
        return None

    def suits(self, case: Case) -> bool:
        if too_large := _too_large(case):  # No other candidate would be smaller.
            raise MazeError(too_large)
        fewest = (gathering.tries(case, walk).min() for walk in gathering.walks(case))
        return fairness.is_testing(case.yardstick) and all(n >= _FEWEST_TRIES for n in fewest)


def _too_large(case: Case) -> str | None:
    model = case.world.model
    if (entries := model.n_states**2 * model.n_actions) <= _MOST_ENTRIES:
        return None
    return (
        f"its table of transitions would have {entries:,} entries; the limit is {_MOST_ENTRIES:,}"
    )


def _read(answer: Answer, n_states: int, n_actions: int) -> tuple[Estimate, Floats]:
    tables = np.zeros((2, n_states, n_actions, n_states))
    for table, entries in zip(tables, (answer.probabilities, answer.rewards), strict=True):
        table.put([index for index, _ in entries], [value for _, value in entries])
    return Estimate(*tables), np.array(answer.q, float).reshape(n_states, n_actions)


def _judge(
    case: Case, tally: Tally, counted: LearntModel, theirs: Estimate, q: Floats
) -> tuple[dict[str, float], tuple[Finding, ...]]:
    """A slip in counting is charged once: solving the miscounted model is still solving."""
    if few := gathering.too_little(case, tally):
        return {"model": 0.0, "planning": 0.0, "covered": 0.0}, (few,)
    miscounted, gap = counting.diagnose(case.world, tally, theirs), gathering.gap(case, tally)
    solved, unsolved = counted.is_solved_by(q), None
    if not (solved or miscounted):
        unsolved = solving.diagnose(case.world, counted, q)
    elif not solved and tally.is_reflected_in(theirs):
        solved, unsolved = _judge_on_own_model(case, theirs, q)
    faults = {"model": miscounted, "planning": unsolved, "result": gap}
    findings = (one.but(check=check) for check, one in faults.items() if one)
    passed = {"model": not miscounted, "planning": solved, "covered": not gap}
    return {check: float(ok) for check, ok in passed.items()}, tuple(findings)


def _judge_on_own_model(case: Case, theirs: Estimate, q: Floats) -> tuple[bool, Finding | None]:
    own = LearntModel(theirs, np.asarray(theirs.probabilities.any(axis=2)), case.parameters.gamma)
    if own.is_solved_by(q):  # Where all rewards are alike, that takes no planning.
        return not np.allclose(q[own.tried], q[own.tried][0]), None
    try:
        return False, solving.diagnose(case.world, own, q)
    except ValueError:  # Even a right planner can fail on a model that is not sound.
        return False, None


def _seldom_pays(case: Case) -> bool:
    model = case.world.model
    acting = reachable(model)
    if model.reward[acting][model.probability[acting] > 0].all():  # No need to walk.
        return False
    return any(np.count_nonzero(walk.reward) < _FEWEST_REWARDS for walk in gathering.walks(case))


INTERFACE = ModelBased()
