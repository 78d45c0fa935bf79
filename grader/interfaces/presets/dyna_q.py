"""`dyna-q`: learn from too few real steps for Q-learning, by planning with remembered ones."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from grader.cases import effort, fairness
from grader.cases.case import Case
from grader.cases.quality import MISSING
from grader.core.records import Record
from grader.core.settings import Scoring, Settings
from grader.figures import comparisons
from grader.figures.kinds import Figure, GridFigure, Panel
from grader.findings import common
from grader.findings.naming import Mistake
from grader.interfaces.learning import Learning
from grader.replay import dyna, dyna_checks
from grader.replay.algorithms import ALGORITHMS
from grader.replay.examination import Examined
from grader.replay.exercise import Exercise, Setting
from grader.replay.probes import Plan, Prober
from grader.replay.runs import Run
from grader.sandbox.failures import Expectations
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
    "Your updates are right, but your agent's steps did not show it a good way to the goal.",
    "Check that every episode runs to its end, and that planning can pick any pair that was tried.",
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


class DynaQ(Learning):
    name = "dyna-q"
    expected = Expectations(
        defines="a function `learn(env, steps, planning_steps, alpha, gamma, epsilon)`",
        returns="`q, planned`: a table by state and action, and a list of (state, action) pairs",
    )
    Parameters = Parameters
    convention = "enter"
    attempts = 2
    passes_narrowly = True
    weights = {"update": 0.5, "quality": 0.5}

    algorithm = ALGORITHMS["dyna-q"]
    arguments = ("steps", "planning_steps", "alpha", "gamma", "epsilon")
    length = "steps"

    @cached_property
    def exercise(self) -> Exercise:
        return replace(super().exercise, hard_budget=True, updates=dyna.with_planning)

    def setup(self, setting: Setting) -> dict[str, Any]:
        return super().setup(setting) | {"budget": setting.asked, "lists": "planned"}

    def plan(self, prober: Prober) -> Plan:
        return dyna_checks.plan(prober)

    def assess(self, case: Case, outcome: Examined, run: Run) -> dict[str, Any]:
        q, planned, faults = run.table, run.answer.planned or [], outcome.record.findings
        policy = greedy_policy(case.world.model, np.nan_to_num(q))
        quality = case.yardstick.quality(policy) if np.isfinite(q).all() else None
        poor = () if (quality or 0) >= common.GOOD else (_POOR_ACTIONS.found(),)
        return {
            "quality": quality,
            "measures": {"update": float(not faults), "planned": float(len(planned))},
            "findings": faults or tuple(one.but(check="quality") for one in poor),
            "data": {
                "policy": np.where(q.any(axis=1), policy, MISSING).tolist(),
                "planned": np.bincount(
                    np.array(planned, int) // q.shape[1], minlength=len(q)
                ).tolist(),
                **comparisons.experience_data(run.experience),
            },
        }

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """Q-learning finds the way by luck in about 1 run of 144, and that earns nothing."""
        quality = scoring.ramp(record.quality) if record.measures["planned"] else 0.0
        return {"update": record.measures["update"], "quality": quality}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        data = record.data
        figures = [comparisons.policies(case, data["policy"])]
        if case.world.layout is not None:
            panel = Panel("Planned updates in each cell", values=data["planned"], scale="count")
            caption = (
                f"Your code listed {sum(data['planned']):,} planned updates for {record.steps:,} "
                "real steps. Each cell shows how many of them were made for its state."
            )
            figures.append(GridFigure("Planning", caption, case.world, [panel]))
        return [*figures, *comparisons.experience(case, data)]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        if reason := super().unfair_reason(case, scoring):
            return reason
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
