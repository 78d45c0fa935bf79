"""`kui-rl`: the KUI course's task. The agent learns as it likes and returns a policy."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from grader.cases import fairness
from grader.cases.case import Case, compiled
from grader.cases.controls import Controls, controls_of, plain_controls
from grader.cases.quality import Yardstick
from grader.core.records import Finding, Record
from grader.core.settings import Scoring, Settings
from grader.diagnosis.kui import better_than_experience, deadline
from grader.diagnosis.kui.causes import KuiRun, describe, kept_table, optimum
from grader.diagnosis.kui.policy import CellPolicy, missing_states
from grader.diagnosis.kui.training import NO_STEPS
from grader.diagnosis.kui.updates import UpdateRule, Watched
from grader.figures import comparisons
from grader.figures.kinds import Figure, GridFigure, Panel, TableFigure
from grader.findings.common import GOOD
from grader.interfaces.base import Interface
from grader.sandbox.failures import Expectations
from grader.sandbox.source import Source
from grader.sandbox.trial import Run, Stage, Trial
from reference.maze import Convention

_CONVENTIONS: dict[str, Convention] = {"kuimaze2": "exit", "kuimaze": "unlatched"}
_NEARLY_ALL = 0.85
"""The share of the time limit from which an agent has trained for as long as the clock allows."""
_COURSE_SHARE = 0.8
"""The share of the optimal return that the course asks for."""
_LEAST_RETURN = 0.1
"""Relative to the sum of |reward|. Below this, the course asks for a quality above 0.98."""

_HINTS = {
    "action values": "You return your Q-table. Build a policy from it: a dict that maps each state "
    "to the one action with the highest Q-value there.",
    "values": "You return a value for each state. Return the action that has the best value "
    "instead: use `argmax` in place of `max`, or pass `key=` to `max`.",
    "names": "You return actions as text. Return the `Action` itself, or its number from 0 to 3.",
    "list": "You return a list. Return a dict that maps each state to its action.",
}
"""By the kind of thing that was returned in place of a policy."""


class Parameters(Settings):
    gamma: float = Field(0.99, ge=0, le=1, description="Passed to RLAgent.")
    alpha: float = Field(0.1, gt=0, le=1, description="Passed to RLAgent.")
    shuffle_actions: bool = Field(
        False, description="Secretly shuffle the actions in each cell, so that only learning works."
    )


class Answer(CellPolicy):
    watched: Any = None
    """What the child reported of the agent's table. A malformed report is ignored."""
    kind: str = ""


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
        given: Parameters = case.parameters
        controls = controls_of(case, given.shuffle_actions)
        run = trial.run(_stages(controls, given), Answer)
        record = _measured(case.yardstick, controls, trial, run)
        probe = _stages(plain_controls(deadline.MAZE), given)
        return deadline.with_late_deadline(record, run, trial, probe)

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        if scoring.rule == "quality":
            return super().credit(case, record, scoring)
        value, optimal = record.measures["return"], record.measures["optimal_return"]
        return {"quality": float(_meets_course_rule(value, optimal))}

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        if scoring.rule == "quality":
            return super().unfair_reason(case, scoring)
        return fairness.flaw(case.yardstick) or _unfair_under_course_rule(case.yardstick)

    def suits(self, case: Case) -> bool:
        return not fairness.is_guessable(case.maze, case.yardstick) and super().suits(case)

    def figures(self, case: Case, record: Record) -> list[Figure]:
        return [
            comparisons.policies(case, record.data["policy"]),
            *comparisons.experience(case, record.data),
            *_table_figures(case, record.data),
        ]


def _stages(controls: Controls, given: Parameters) -> dict[str, Stage]:
    maze = controls.maze
    shown = {"cells": maze.cells, "width": maze.width, "height": maze.height}
    more = {"step_reward": maze.rewards.step, "gamma": given.gamma, "alpha": given.alpha}
    new, old = (controls.model(convention) for convention in _CONVENTIONS.values())
    return {"kuimaze2": Stage(shown | more, new, jumps=True), "kuimaze": Stage(shown, old)}


def _measured(yardstick: Yardstick, controls: Controls, trial: Trial, run: Run[Answer]) -> Record:
    if run.answer is None or run.experience is None:
        return run.record
    if (problem := run.answer.problem(yardstick.decisions)) is not None:
        return _no_policy(trial, run, run.answer.oddity or problem, _HINTS.get(run.answer.kind))
    learner = _in_real_directions(yardstick, controls, run, trial)
    value = yardstick.return_of(learner.policy)
    quality = yardstick.quality_of_return(value)
    data = {"policy": learner.policy.tolist(), **comparisons.experience_data(learner.experience)}
    return run.measured(
        quality=quality,
        measures={"return": value, "optimal_return": yardstick.optimal_return},
        findings=tuple(_findings(learner, quality)),
        data=data | _table_data(learner, run.form),
    )


def _no_policy(trial: Trial, run: Run[Answer], problem: str, hint: str | None) -> Record:
    record = trial.bad_answer(run, problem)
    if not (hint and record.failure):
        return record
    return record.but(failure=record.failure.but(hint=hint))


def _in_real_directions(
    yardstick: Yardstick, controls: Controls, run: Run[Answer], trial: Trial
) -> KuiRun:
    """The run, with its actions turned into the directions that they stand for."""
    answer, seen, seconds = run.answer, run.experience, trial.limits.seconds
    assert answer and seen is not None
    policies = [answer.policy(yardstick.decisions, swap) for swap in (False, True)]
    policy, swapped = (np.where(yardstick.decisions, controls.policy(one), 0) for one in policies)
    if watched := Watched.read(answer.watched, seen):
        watched = replace(watched, table=controls.table(watched.table))
    plain = compiled(controls.maze, _CONVENTIONS[run.form]).model
    outcomes = controls.outcomes(plain).astype(np.intc).take(seen.outcomes)
    used_the_clock = _NEARLY_ALL * seconds < run.clock.readings[0] <= seconds
    seen = replace(seen, model=plain, outcomes=outcomes)
    return KuiRun(
        yardstick, seen, policy, swapped, policies[0], watched, used_the_clock, Source(trial.files)
    )


def _findings(learner: KuiRun, quality: float) -> list[Finding]:
    if quality < GOOD:
        return [learner.cause() if len(learner.experience) else NO_STEPS.found()]
    flags = better_than_experience.flags(learner.yardstick, learner.experience, learner.policy)
    return [*missing_states(learner.policy), *flags]


def _table_data(learner: KuiRun, form: str) -> dict[str, Any]:
    if not learner.watched:
        return {}
    return {
        "form": form,
        "table_name": learner.watched.name,
        "table": kept_table(learner.watched, learner.experience),
        "rule": learner.rule._asdict() if learner.rule else None,
    }


def _table_figures(case: Case, data: dict[str, Any]) -> list[Figure]:
    """The agent's table beside Q*, for the agent's own gamma where that is known."""
    if "table" not in data:
        return []
    rule = UpdateRule(**data["rule"]) if data["rule"] else None
    gamma = rule.gamma if rule and 0 < rule.gamma <= 1 else case.parameters.gamma
    model, theirs = (
        compiled(case.maze, _CONVENTIONS[data["form"]]).model,
        np.array(data["table"], float),
    )
    exact = np.where(np.isnan(theirs), np.nan, optimum(model, gamma).q)
    caption = (
        f"Your table `{data['table_name']}`, beside the exact values for gamma {gamma:g}. Learnt "
        "values are only estimates: what matters is that the best action has the highest one. "
        "Actions that you never tried are blank."
    )
    if case.parameters.shuffle_actions:
        caption += " Each action is drawn in the direction in which it really moves."
    panels = [Panel("Yours", q=theirs), Panel("Exact", q=exact)]
    table = GridFigure("Action values", caption, case.world, panels)
    return [table, _rule_figure(data["table_name"], rule)] if rule else [table]


def _rule_figure(table_name: str, rule: UpdateRule) -> Figure:
    caption = "The grader worked this out from your first updates. It does not affect your points."
    rows = [(table_name, describe(rule))]
    return TableFigure("Update rule", caption, ("Table", "What was seen"), rows)


def _meets_course_rule(value: float, optimal: float) -> bool:
    return round(value - _COURSE_SHARE * optimal, 9) >= 0


def _unfair_under_course_rule(yardstick: Yardstick) -> str | None:
    optimal = yardstick.optimal_return
    if optimal < _LEAST_RETURN * yardstick.scale:
        return (
            f'the optimal return is {optimal:.2f}, so under the rule "eighty-percent" hardly any '
            'policy could pass; make the goal worth more, or use the rule "quality"'
        )
    for name, policy in fairness.blind_policies(yardstick).items():
        if _meets_course_rule(yardstick.return_of(policy), optimal):
            return f'a policy that {name} would earn points here by the rule "eighty-percent"'
    return None


INTERFACE = KuiRl()
