"""`exploration`: Q-learning with the student's own schedules, under a hard budget of steps."""

import random
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from grader.cases import explorers
from grader.cases.case import Case
from grader.core.records import Record
from grader.core.rounding import stored
from grader.core.settings import Generate, Scoring, Settings
from grader.diagnosis.exploration import advice, alphas
from grader.figures import comparisons
from grader.figures.kinds import CurveFigure, Figure, Series
from grader.interfaces.learning import Learning
from grader.replay.examination import Examined
from grader.replay.exercise import Exercise, Setting
from grader.replay.probes import Plan, Prober
from grader.replay.runs import Run
from grader.sandbox.failures import Expectations
from reference.exploring import with_two_goals
from reference.maze import Maze
from reference.policies import greedy_policy

_SPANS = 40
_MOSTLY_EXPLORING = 0.5
"""The share of late exploring from which `exploitation` earns nothing."""


class Parameters(Settings):
    budget: int = Field(8000, ge=1, le=200_000, description="The hard limit on steps.")
    max_steps: int = Field(100, ge=1, description="Where an episode is truncated.")


class Exploration(Learning):
    name = "exploration"
    expected = Expectations(
        defines="a function `learn(env, budget, gamma)`",
        returns="`q, alphas`: a table by state and action, and the alpha of every step",
    )
    Parameters = Parameters
    attempts = 2
    weights = {"policy": 0.25, "exploitation": 0.75}
    algorithm = alphas.ALGORITHM
    arguments = ("budget", "gamma")
    length = "budget"

    @cached_property
    def exercise(self) -> Exercise:
        return replace(super().exercise, hard_budget=True, updates=alphas.with_alphas)

    def setup(self, setting: Setting) -> dict[str, Any]:
        return super().setup(setting) | {"lists": "alphas"}

    def setting(self, case: Case) -> Setting:
        return super().setting(case).but(gamma=case.world.model.gamma)

    def plan(self, prober: Prober) -> Plan:
        """A probe that gives no table is passed over: a schedule may count on a longer run."""
        plan = prober.plan()
        return replace(plan, updates=plan.updates[:2], choices=(), lenient=True, fault=alphas.fault)

    def assess(self, case: Case, outcome: Examined, run: Run) -> dict[str, Any]:
        data = comparisons.experience_data(run.experience)
        if outcome.record.findings:
            return {"data": data}
        # From the replay: differences too small to be refused must not be able to steer the policy.
        trace = advice.Trace.of(run)
        policy = greedy_policy(case.world.model, trace.q)
        quality = case.yardstick.quality(policy)
        return {
            "quality": quality,
            "measures": {
                "explored": float(trace.explored.any()),
                "late_exploring": trace.late_exploring,
            },
            "findings": tuple(advice.findings(case, run, trace, quality)),
            "data": data | {"policy": policy.tolist(), "spans": _spans(trace)},
        }

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """Where every step costs, zeros lure a greedy learner everywhere. That earns nothing."""
        policy = scoring.ramp(record.quality) if record.measures.get("explored") else 0.0
        late = record.measures.get("late_exploring", 1.0)
        calm = float(np.interp(late, (advice.MOSTLY_GREEDY, _MOSTLY_EXPLORING), (1, 0)))
        return {"policy": policy, "exploitation": policy * calm}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        data = record.data
        figures = [comparisons.policies(case, data["policy"])] if "policy" in data else []
        if data.get("spans"):
            figures += _curves(data["spans"], case.parameters.budget)
        return [*figures, *comparisons.experience(case, data)]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        if reason := super().unfair_reason(case, scoring):
            return reason
        if case.points and scoring.ramp(settling := explorers.settling_quality(case)) > 0:
            return (
                f"settling for a lesser goal would earn points here (quality {settling:.2f}); "
                "raise scoring.none_at above that"
            )
        # A generated maze has met a test of its own, and must not be refused by chance.
        poor = explorers.quality_of_first_miss(case, scoring) if case.points else None
        if poor is not None and not self.suits(case):
            return (
                f"even a correct solution loses points on this maze (quality {poor:.2f}); "
                "raise parameters.budget"
                + ("" if case.world.model.gamma < 1 else ", or set a discount below 1")
            )
        return None

    def draw(self, spec: Generate, settings: Mapping[str, Any], rng: random.Random) -> Maze:
        return with_two_goals(super().draw(spec, settings, rng), rng)

    def suits(self, case: Case) -> bool:
        return explorers.suits(case)


def _spans(trace: advice.Trace) -> list[list[float]]:
    """For equal spans of the run: the last step, then the mean |TD error|, alpha and exploring."""
    count = len(trace.alphas)
    columns = (np.abs(trace.td_errors), trace.alphas, trace.explored)
    return [
        [
            int(span[-1]) + 1,
            *stored(np.array([column[span].mean() for column in columns]), digits=3),
        ]
        for span in np.array_split(np.arange(count), _SPANS)
        if len(span)
    ]


def _curves(spans: list[list[float]], budget: int) -> list[Figure]:
    steps, td_errors, step_sizes, exploring = zip(*spans, strict=True)
    caption = (
        f"Your agent stopped after {steps[-1]:,} of {budget:,} steps. The TD error falls as it "
        "learns the values of the actions that it takes. In a slippery maze it never reaches zero, "
        "even with a perfect table."
    )
    errors = [Series("Yours", steps, td_errors)]
    rates = [Series("Alpha", steps, step_sizes), Series("Steps not greedy", steps, exploring)]
    note = "A random action can be the best one too, so the share of other steps is below epsilon."
    return [
        CurveFigure("TD error", caption, "Steps", "Mean size of the TD error", errors),
        CurveFigure("Schedules", note, "Steps", "Mean", rates),
    ]


INTERFACE = Exploration()
