"""`exploration`: Q-learning with the student's own schedules, under a hard budget of steps."""

import functools
import random
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from grader.cases import effort, fairness
from grader.cases.case import Case, compiled
from grader.core.records import Finding, Frozen, Record
from grader.core.rounding import stored
from grader.core.settings import Generate, Scoring, Settings
from grader.diagnosis.tabular import probes, schedules
from grader.diagnosis.tabular.observation import starts_off_zero
from grader.diagnosis.tabular.schedules import Schedule
from grader.figures import comparisons
from grader.figures.kinds import CurveFigure, Figure, Series
from grader.findings import common
from grader.findings.naming import UNKNOWN
from grader.interfaces.base import Interface
from grader.sandbox.failures import Expectations
from grader.sandbox.trial import Run, Stage, Trial
from reference.exploring import scheduled_q_learning, with_two_goals
from reference.maze import Maze
from reference.model import Floats, World
from reference.planning import solve
from reference.policies import greedy_policy
from reference.training import Learned

_SPANS = 40
_MOSTLY_EXPLORING = 0.5
"""The share of late exploring from which `exploitation` earns nothing."""

_PROBE_GAMMA, _PROBE_EPISODE = 0.87, 3
_IN_A_PROBE = f"probe: episodes of at most {_PROBE_EPISODE} steps, gamma {_PROBE_GAMMA}"

_FALLING = 0.75
"""The share of the budget after which a thorough explorer has turned greedy, and may stop."""

# What a generated maze must meet, whatever the scoring.
_SETTLING_AT_MOST = 0.83
_TIMID_EPSILONS = (0.0, 0.0, 0.0, 0.05, 0.05)
_RUNS, _MARGIN = 6, 0.6
"""A hasty explorer must find the best way on this share of the budget, in each of so many runs.
On 45 such mazes, six sound schedules then missed 3 of 540 first attempts, and no second one."""


class Parameters(Settings):
    budget: int = Field(8000, ge=1, le=200_000, description="The hard limit on steps.")
    max_steps: int = Field(100, ge=1, description="Where an episode is truncated.")


class Answer(Frozen):
    q: list[list[float]]
    alphas: list[float]


class Exploration(Interface):
    name = "exploration"
    driver = "exploration"
    expected = Expectations(
        defines="a function `learn(env, budget, gamma)`",
        returns="`q, alphas`: a table by state and action, and the alpha of every step",
    )
    Parameters = Parameters
    attempts = 2
    weights = {"policy": 0.75, "exploitation": 0.25}

    def measure(self, case: Case, trial: Trial) -> Record:
        model, given = case.world.model, case.parameters
        run = _run(trial, case.world, given, model.gamma)
        if run.answer is None or run.experience is None:
            return run.record
        if (seen := _read(run, model.gamma)) is None:
            return trial.bad_answer(run, "Its table has the wrong shape.")
        schedule, q = seen
        data = comparisons.experience_data(run.experience)
        fault = schedules.mismatch(case.world, given.max_steps, schedule, q)
        if fault and fault.code == UNKNOWN and _starts_off_zero(case, trial):
            fault = common.NONZERO_START.found(evidence=fault.evidence)
        if fault := fault or _fault_in_probe(case, trial):
            return run.measured(findings=(fault,), data=data)
        # From the replay: differences too small to be refused must not be able to steer the policy.
        policy = greedy_policy(model, schedule.trace.q)
        quality = case.yardstick.quality(policy)
        return run.measured(
            quality=quality,
            measures={
                "explored": float(schedule.trace.explored.any()),
                "late_exploring": schedule.trace.late_exploring,
            },
            findings=tuple(schedules.advice(case, schedule, quality)),
            data=data | {"policy": policy.tolist(), "spans": _spans(schedule)},
        )

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """Where every step costs, zeros lure a greedy learner everywhere. That earns nothing."""
        policy = scoring.ramp(record.quality) if record.measures.get("explored") else 0.0
        late = record.measures.get("late_exploring", 1.0)
        calm = float(np.interp(late, (schedules.MOSTLY_GREEDY, _MOSTLY_EXPLORING), (1, 0)))
        return {"policy": policy, "exploitation": policy * calm}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        data = record.data
        figures = [comparisons.policies(case, data["policy"])] if "policy" in data else []
        if data.get("spans"):
            figures += _curves(data["spans"], case.parameters.budget)
        return [*figures, *comparisons.experience(case, data, functools.partial(_hasty, case))]

    def objection(self, case: Case, scoring: Scoring) -> str | None:
        if objection := super().objection(case, scoring):
            return objection
        if case.points and scoring.ramp(settling := settling_quality(case)) > 0:
            return (
                f"settling for a lesser goal would earn points here (quality {settling:.2f}); "
                "raise scoring.none_at above that"
            )
        # A generated maze has met a test of its own, and must not be refused by chance.
        poor = _sound_miss(case, scoring) if case.points else None
        if poor is not None and not self.suits(case):
            return (
                f"sound schedules lose points here (quality {poor:.2f}); raise parameters.budget"
                + ("" if case.world.model.gamma < 1 else ", or set a discount below 1")
            )
        return None

    def draw(self, wish: Generate, settings: Mapping[str, Any], rng: random.Random) -> Maze:
        return with_two_goals(super().draw(wish, settings, rng), rng)

    def suits(self, case: Case) -> bool:
        yardstick, steps = case.yardstick, round(_MARGIN * case.parameters.budget)
        if not fairness.is_testing(yardstick):
            return False
        timid = (_timid(case, random.Random(n), one) for n, one in enumerate(_TIMID_EPSILONS))
        hasty = (_hasty(case, random.Random(seed), steps) for seed in range(_RUNS))
        return (
            (settling_quality(case) or 1) <= _SETTLING_AT_MOST
            and all(yardstick.quality(run.policy) >= common.GOOD for run in hasty)
            and all(yardstick.quality(run.policy) <= _SETTLING_AT_MOST for run in timid)
        )


def _run(
    trial: Trial, world: World, given: Parameters, gamma: float, label: str = ""
) -> Run[Answer]:
    setup = given.model_dump() | {"gamma": gamma}
    return trial.run(Stage(setup, world.model, budget=given.budget), Answer, label)


def _read(run: Run[Answer], gamma: float) -> tuple[Schedule, Floats] | None:
    """The steps with their alphas, and the table; None unless it gave one of the right shape."""
    if run.answer is None or run.experience is None:
        return None
    model = run.experience.model
    if list(map(len, run.answer.q)) != [model.n_actions] * model.n_states:
        return None
    return Schedule(run.experience, np.array(run.answer.alphas), gamma), np.array(run.answer.q)


def _starts_off_zero(case: Case, trial: Trial) -> bool:
    gamma, given = case.world.model.gamma, case.parameters.model_copy(update={"budget": 1})
    seen = _read(_run(trial, case.world, given, gamma, "one step"), gamma)
    return seen is not None and starts_off_zero(seen[1])


def _fault_in_probe(case: Case, trial: Trial) -> Finding | None:
    """A case may never truncate or discount. The probe does both, on the case's own budget.

    One that gives no table is passed over: a schedule may count on longer episodes.
    """
    world = compiled(probes.MAZE, "arrive")
    given = case.parameters.model_copy(update={"max_steps": _PROBE_EPISODE})
    seen = _read(_run(trial, world, given, _PROBE_GAMMA, "probe"), _PROBE_GAMMA)
    if not (seen and (fault := schedules.mismatch(world, _PROBE_EPISODE, *seen))):
        return None
    return fault.model_copy(update={"evidence": (("Run", _IN_A_PROBE), *fault.evidence)})


def _sound_miss(case: Case, scoring: Scoring) -> float | None:
    """The quality of the first run of a sound learner that falls short."""
    steps = max(1, round(_FALLING * case.parameters.budget))
    for seed in range(_RUNS):
        for learner in (_thorough, _hasty):
            quality = case.yardstick.quality(learner(case, random.Random(seed), steps).policy)
            if scoring.ramp(quality) < 1:
                return quality
    return None


def settling_quality(case: Case) -> float | None:
    """That of the best policy that shuns the goal that pays most; None if all pay the same."""
    yardstick = case.yardstick
    reward, goals = yardstick.model.reward, yardstick.ends_on("G")
    best = goals & (reward == reward.max(where=goals, initial=-np.inf))
    if not isinstance(case.source, Maze) or (best == goals).all():
        return None
    shunning = yardstick.paying(np.where(best, -np.abs(reward).max(), reward))
    return yardstick.quality(solve(shunning).policy)


def _hasty(case: Case, rng: random.Random, steps: int) -> Learned:
    """Both rates fall exponentially, which is the weakest of the usual schedules here."""
    steps = min(steps, case.parameters.budget)
    effort.spend(steps)
    return scheduled_q_learning(
        case.world.model,
        rng,
        epsilon=lambda taken, _: 0.1 ** (taken / steps),
        alpha=lambda taken, _: 0.6 * 0.04 ** (taken / steps),
        steps=steps,
        max_steps=case.parameters.max_steps,
    )


def _thorough(case: Case, rng: random.Random, steps: int) -> Learned:
    """It stays near a random walk for long, which is slow where the goal is far."""
    return scheduled_q_learning(
        case.world.model,
        rng,
        epsilon=lambda taken, _: 1 - (taken / steps) ** 2,
        alpha=lambda _, tries: 10 / (9 + tries),
        steps=steps,
        max_steps=case.parameters.max_steps,
    )


def _timid(case: Case, rng: random.Random, epsilon: float) -> Learned:
    effort.spend(case.parameters.budget)
    return scheduled_q_learning(
        case.world.model,
        rng,
        epsilon=lambda *_: epsilon,
        alpha=lambda *_: 0.5,
        steps=case.parameters.budget,
        max_steps=case.parameters.max_steps,
    )


def _spans(schedule: Schedule) -> list[list[float]]:
    """For equal spans of the run: the last step, then the mean |TD error|, alpha and exploring."""
    trace, count = schedule.trace, len(schedule.alphas)
    columns = (np.abs(trace.td_errors), schedule.alphas, trace.explored)
    return [
        [
            int(span[-1]) + 1,
            *stored(np.array([column[span].mean() for column in columns]), digits=3),
        ]
        for span in np.array_split(np.arange(count), _SPANS)
        if len(span)
    ]


def _curves(spans: list[list[float]], budget: int) -> list[Figure]:
    steps, td_errors, alphas, exploring = zip(*spans, strict=True)
    caption = (
        f"It stopped after {steps[-1]:,} of {budget:,} steps. The error falls as the actions being "
        "taken become known. If the floor slips, it stays above zero however good the table."
    )
    errors = [Series("Yours", steps, td_errors)]
    rates = [Series("Alpha", steps, alphas), Series("Steps not greedy", steps, exploring)]
    note = "A random action may be the greedy one, so fewer steps explore than epsilon says."
    return [
        CurveFigure("TD error", caption, "Steps", "Mean size of the TD error", errors),
        CurveFigure("Schedules", note, "Steps", "Mean", rates),
    ]


INTERFACE = Exploration()
