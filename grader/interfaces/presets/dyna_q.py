"""`dyna-q`: learn from too few real steps for Q-learning, by planning with remembered ones."""

import functools
import random
from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from grader.cases import effort, fairness
from grader.cases.case import Case
from grader.cases.quality import MISSING
from grader.core.records import Record
from grader.core.rounding import stored
from grader.core.settings import Scoring, Settings
from grader.diagnosis.dyna.probes import DynaExaminer
from grader.diagnosis.tabular.observation import Setting
from grader.diagnosis.tabular.probes import Failed
from grader.diagnosis.tabular.replay import Arguments
from grader.figures import comparisons
from grader.figures.kinds import Figure, GridFigure, Panel
from grader.findings import common
from grader.findings.naming import Mistake
from grader.interfaces.base import Interface
from grader.sandbox.failures import Expectations
from grader.sandbox.trial import Trial
from reference.learning import dyna_q
from reference.policies import greedy_policy
from reference.training import Learned

_MOST_PLANNED = 1_000_000
"""So many pairs still fit in an answer."""

_POOR = 0.5
_RUNS, _MARGIN = 4, 0.8
"""A generated maze is kept if Dyna-Q is good on this share of the steps in each of so many runs,
and Q-learning is poor on all of them. On 36 such mazes, three styles of Dyna-Q then fell short of
a quality of 0.9 in none of 432 first attempts."""

_POOR_ACTIONS = Mistake(
    "poor-experience",
    "Its updates are right, but its steps did not teach it a good way to the goal.",
    "Does every episode run to its end, and can planning pick every pair that you have tried?",
)


class Parameters(Settings):
    steps: int = Field(1000, ge=1, le=100_000, description="The hard budget of real steps.")
    planning_steps: int = Field(20, ge=1, description="Planned updates after each real step.")
    alpha: float = Field(0.7, gt=0, le=1, description="Passed to learn.")
    gamma: float = Field(0.95, gt=0, le=1, description="Passed to learn.")
    epsilon: float = Field(0.1, ge=0, le=1, description="The chance of a random action.")
    max_steps: int = Field(500, ge=1, description="Where an episode is truncated.")

    @model_validator(mode="after")
    def _fits_in_an_answer(self) -> Self:
        if self.steps * self.planning_steps > _MOST_PLANNED:
            raise ValueError(f"steps times planning_steps is above {_MOST_PLANNED:,}")
        return self


class DynaQ(Interface):
    name = "dyna-q"
    driver = "dyna_q"
    expected = Expectations(
        defines="a function `learn(env, steps, planning_steps, alpha, gamma, epsilon)`",
        returns="`q, planned`: a table by state and action, and a list of (state, action) pairs",
    )
    Parameters = Parameters
    convention = "enter"
    attempts = 2
    weights = {"update": 0.5, "quality": 0.5}

    def measure(self, case: Case, trial: Trial) -> Record:
        given, examiner = case.parameters, DynaExaminer(case, trial)
        arguments = Arguments(given.steps, given.alpha, given.gamma, given.epsilon, given.max_steps)
        try:
            own = examiner.observe(
                Setting("this case", case.world, arguments), given.planning_steps
            )
            faults = examiner.faults(own)
        except Failed as failed:
            return failed.record
        q = own.seen.table
        policy = greedy_policy(case.world.model, np.nan_to_num(q))
        quality = case.yardstick.quality(policy) if np.isfinite(q).all() else None
        poor = [] if (quality or 0) >= common.GOOD else [_POOR_ACTIONS.found()]
        planned = np.bincount(own.planned // q.shape[1], minlength=len(q))
        fields = {
            "quality": quality,
            "measures": {"update": float(not faults), "planned": float(len(own.planned))},
            "findings": tuple(faults or poor),
            "may_vary": any(record.may_vary for record in examiner.records),
            "data": {
                "policy": np.where(q.any(axis=1), policy, MISSING).tolist(),
                "values": stored(q.max(axis=1)),
                "planned": planned.tolist(),
                **comparisons.experience_data(own.seen.experience),
            },
        }
        return examiner.records[0].model_copy(update=fields)

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """Q-learning finds the way by luck in about 1 run of 144, and that earns nothing."""
        quality = scoring.ramp(record.quality) if record.measures["planned"] else 0.0
        return {"update": record.measures["update"], "quality": quality}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        data, plain = record.data, _learned(case, random.Random(0), planning_steps=0)
        figures = [
            comparisons.policies(case, data["policy"]),
            comparisons.values(
                case, data["values"], plain.q.max(axis=1), "Q-learning, same budget"
            ),
        ]
        if case.world.layout is not None:
            panel = Panel("Planned updates in each cell", values=data["planned"], scale="count")
            caption = f"It listed {sum(data['planned']):,} for {record.steps:,} real steps."
            figures.append(GridFigure("Planning", caption, case.world, [panel]))
        return [*figures, *comparisons.experience(case, data, functools.partial(_on_budget, case))]

    def objection(self, case: Case, scoring: Scoring) -> str | None:
        if objection := super().objection(case, scoring):
            return objection
        if case.points and scoring.ramp(plain := _best_without_planning(case)) > 0:
            return (
                f"Q-learning without planning would earn points here (quality {plain:.2f}); "
                "give fewer steps or a larger world"
            )
        qualities = _with_planning(case, 2 * _RUNS) if case.points else ()
        poor = next((quality for quality in qualities if scoring.ramp(quality) < 1), None)
        # A generated maze has met a test of its own, and must not be refused by chance.
        if poor is not None and not self.suits(case):
            slips = (case.world.model.probability.max(axis=2) < 1).any()
            return (
                f"a right Dyna-Q loses points here (quality {poor:.2f}); raise parameters.steps"
                + (", or take a world that does not slip" if slips else " or parameters.gamma")
            )
        return None

    def suits(self, case: Case) -> bool:
        return (
            fairness.is_testing(case.yardstick)
            and _best_without_planning(case) < _POOR
            and all(quality >= common.GOOD for quality in _with_planning(case, _RUNS))
        )


def _learned(case: Case, rng: random.Random, **changes: float) -> Learned:
    given = case.parameters.model_dump() | changes
    effort.spend(given["steps"] * (1 + given["planning_steps"]))
    return dyna_q(case.world.model, rng, **given)


def _on_budget(case: Case, rng: random.Random, steps: int) -> Learned:
    return _learned(case, rng, steps=min(steps, case.parameters.steps))


def _with_planning(case: Case, runs: int) -> Iterator[float]:
    """The quality of each run of Dyna-Q, with a margin of steps to spare."""
    steps = round(_MARGIN * case.parameters.steps)
    for seed in range(runs):
        yield case.yardstick.quality(_learned(case, random.Random(seed), steps=steps).policy)


def _best_without_planning(case: Case) -> float:
    """Alpha 1 is tried too, as it is the quickest where nothing slips."""
    runs = (
        _learned(case, random.Random(seed), planning_steps=0, alpha=alpha)
        for seed in range(_RUNS)
        for alpha in (case.parameters.alpha, 1.0)
    )
    return max(case.yardstick.quality(run.policy) for run in runs)


INTERFACE = DynaQ()
