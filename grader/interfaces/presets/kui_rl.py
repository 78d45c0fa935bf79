"""`kui-rl`: the KUI course's task. The agent learns as it likes and returns a policy."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from grader.cases import fairness
from grader.cases.case import Case, compiled
from grader.cases.quality import Yardstick
from grader.core.records import Finding, Record
from grader.core.settings import Scoring, Settings
from grader.diagnosis.kui import experience as kui_experience
from grader.diagnosis.kui import learner as kui_learner
from grader.diagnosis.kui.learner import Learner
from grader.diagnosis.kui.policy import CellPolicy, missing_states
from grader.diagnosis.kui.updates import Rule, Watched
from grader.figures import comparisons
from grader.figures.kinds import Figure, TableFigure
from grader.findings.common import GOOD
from grader.interfaces.base import Interface
from grader.sandbox.experience import Experience
from grader.sandbox.failures import Expectations
from grader.sandbox.outcome import ClockReport
from grader.sandbox.trial import Stage, Trial

_LATE_BY = 0.25
"""Seconds past the limit from which an agent's own deadline is reported."""
_COURSE_SHARE = 0.8
"""Of the optimal return: what the course asks for."""
_LEAST_RETURN = 0.1
"""Of the sum of |reward|. Below this, the course's share asks for a quality above 0.98."""


class Parameters(Settings):
    gamma: float = Field(0.99, ge=0, le=1, description="Passed to RLAgent.")
    alpha: float = Field(0.1, gt=0, le=1, description="Passed to RLAgent.")


class Answer(CellPolicy):
    watched: Any = None
    """The child's word on the agent's table. A malformed one is ignored."""


class KuiRl(Interface):
    name = "kui-rl"
    file = "rl_agent.py"
    driver = "kui_rl"
    expected = Expectations(
        defines="a class `RLAgent(env, gamma, alpha)` with `learn_policy`, "
        "or a function `learn_policy(env)`",
        returns="a policy: a dict from each state to one of the four actions",
    )
    Parameters = Parameters
    takes = "maze"
    convention = "exit"
    attempts = 2
    is_timed = True
    rules = ("quality", "eighty-percent")

    def measure(self, case: Case, trial: Trial) -> Record:
        run = trial.run(_stages(case), Answer)
        if run.answer is None or run.experience is None:
            return run.record
        yardstick = case.yardstick
        if (problem := run.answer.problem(yardstick.decisions)) is not None:
            return trial.bad_answer(run, problem)
        policy = run.answer.policy(yardstick.decisions)
        value = yardstick.return_of(policy)
        quality = yardstick.quality_of_return(value)
        learner = _learner(yardstick, run.experience, run.answer)
        findings = [*_findings(learner, quality), *_late_deadline(run.clock, trial.limits.seconds)]
        data = {"policy": policy.tolist(), **comparisons.experience_data(run.experience)}
        return run.measured(
            quality=quality,
            measures={"return": value, "optimal_return": yardstick.optimal_return},
            findings=tuple(findings),
            data=data | _table_data(learner, run.form),
        )

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        if scoring.rule == "quality":
            return super().credit(case, record, scoring)
        value, optimal = record.measures["return"], record.measures["optimal_return"]
        return {"quality": float(_meets_course_rule(value, optimal))}

    def objection(self, case: Case, scoring: Scoring) -> str | None:
        if scoring.rule == "quality":
            return super().objection(case, scoring)
        return fairness.flaw(case.yardstick) or _objection_to_course_rule(case.yardstick)

    def suits(self, case: Case) -> bool:
        return not fairness.is_guessable(case.maze, case.yardstick) and super().suits(case)

    def figures(self, case: Case, record: Record) -> list[Figure]:
        return [
            comparisons.policies(case, record.data["policy"]),
            *comparisons.experience(case, record.data),
            *_table_figures(case, record.data),
        ]


def _stages(case: Case) -> dict[str, Stage]:
    maze = case.maze
    shown = {"cells": maze.cells, "width": maze.width, "height": maze.height}
    given = {"step_reward": maze.rewards.step, **case.parameters.model_dump()}
    return {
        "kuimaze2": Stage(shown | given, case.world.model, jumps=True),
        "kuimaze": Stage(shown, compiled(maze, "unlatched").model),
    }


def _learner(yardstick: Yardstick, experience: Experience, answer: Answer) -> Learner:
    policy, swapped = (answer.policy(yardstick.decisions, swap) for swap in (False, True))
    watched = Watched.read(answer.watched, experience) if answer.watched else None
    return Learner(yardstick, experience, policy, swapped, watched)


def _findings(learner: Learner, quality: float) -> list[Finding]:
    if quality < GOOD:
        return [learner.cause() if len(learner.experience) else kui_experience.NO_STEPS.found()]
    flags = kui_experience.unsupported(learner.yardstick, learner.experience, learner.policy)
    return [*missing_states(learner.policy), *flags]


def _table_data(learner: Learner, form: str) -> dict[str, Any]:
    if not learner.watched:
        return {}
    return {
        "form": form,
        "table_name": learner.watched.name,
        "table": kui_learner.kept_table(learner.watched, learner.experience),
        "rule": learner.rule._asdict() if learner.rule else None,
    }


def _table_figures(case: Case, data: dict[str, Any]) -> list[Figure]:
    """The agent's table beside Q*, for the agent's own gamma where that is known."""
    if "table" not in data:
        return []
    rule = Rule(**data["rule"]) if data["rule"] else None
    gamma = rule.gamma if rule and 0 < rule.gamma <= 1 else case.parameters.gamma
    model = _stages(case)[data["form"]].model
    theirs, exact = np.array(data["table"], float), kui_learner.optimum(model, gamma).q
    values, title = np.fmax.reduce(theirs, axis=1), f"Best, gamma {gamma:g}"
    figures = [
        comparisons.values(
            case, values, np.where(np.isnan(values), np.nan, exact.max(axis=1)), title
        ),
        comparisons.action_values(case, theirs, np.where(np.isnan(theirs), np.nan, exact), title),
    ]
    return [*figures, _rule_figure(data["table_name"], rule)] if rule else figures


def _rule_figure(table_name: str, rule: Rule) -> Figure:
    caption = "Inferred from the first few hundred updates. It has no bearing on the points."
    rows = [(table_name, kui_learner.describe(rule))]
    return TableFigure("Update rule", caption, ("Table", "What was seen"), rows)


def _meets_course_rule(value: float, optimal: float) -> bool:
    return round(value - _COURSE_SHARE * optimal, 9) >= 0


def _objection_to_course_rule(yardstick: Yardstick) -> str | None:
    optimal = yardstick.optimal_return
    if optimal < _LEAST_RETURN * yardstick.scale:
        return (
            f'the optimal return is {optimal:.2f}, so the rule "eighty-percent" asks for the '
            'optimum itself or more; make the goal worth more, or use the rule "quality"'
        )
    for name, policy in fairness.blind_policies(yardstick).items():
        if _meets_course_rule(yardstick.return_of(policy), optimal):
            return f'a policy that {name} would earn points here by the rule "eighty-percent"'
    return None


def _late_deadline(clock: ClockReport, seconds: float) -> list[Finding]:
    """An agent that stops just as the clock passes a whole second has a deadline there."""
    before, last = clock.readings
    deadline = math.floor(last)
    if not (seconds + _LATE_BY < deadline and before < deadline and last - before < 0.25):
        return []
    return [
        Finding(
            code="deadline-past-limit",
            message=f"It trains until its clock is past the limit of {seconds:g} s.",
            hint="On a real clock it would be stopped. Finish a little before the limit.",
            detail=f"It stopped when the clock showed {deadline} s.",
        )
    ]


INTERFACE = KuiRl()
