"""`kui-mdp`: the KUI course's planning task. Value and policy iteration each return a policy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import Field, field_validator

from grader.cases import effort
from grader.cases.case import Case
from grader.cases.quality import MISSING
from grader.core.records import Failure, Finding, Record
from grader.core.settings import Scoring, Settings
from grader.diagnosis.kui.policy import CellPolicy
from grader.diagnosis.planning import findings
from grader.diagnosis.planning.problem import Problem, problem_of
from grader.figures.kinds import Figure, GridFigure, Panel
from grader.interfaces.base import Interface
from grader.sandbox.failures import Expectations
from grader.sandbox.trial import Run, Stage, Trial
from reference.maze import ACTION_NAMES

VALUE, POLICY = "value-iteration", "policy-iteration"
_TITLES = {VALUE: "Value iteration", POLICY: "Policy iteration"}

_COURSE_TABLE = ((0.95, 1.0), (0.9, 0.8), (0.85, 0.6), (0.8, 0.4), (0.7, 0.2))
"""The least share of matching actions for each credit: the course gives 2.5 points down to 0.5."""
_FLAWED = 0.5
"""The most that a policy with a wrong action earns. Most bugs leave nine states in ten right."""
_BLIND_BELOW = 0.6
_LEAST_PASSES = 8
"""Over the whole model. Fewer may be the same preparation for two different algorithms."""

_SAME_ALGORITHM = Finding(
    code="same-algorithm",
    message="Both algorithms asked the model the same questions, in the same order.",
    hint="One may be passed off as the other. Read the code before acting on this.",
    staff_only=True,
)


class Parameters(Settings):
    gamma: float = Field(0.9, gt=0, le=1, description="The discount, below 1.")
    epsilon: float = Field(1e-4, gt=0, description="The change in value at which sweeps stop.")
    evaluation_epsilon: float = Field(
        1e-3, ge=0, description="The loosest that policy iteration may choose for itself."
    )

    @field_validator("gamma")
    @classmethod
    def _discounts(cls, gamma: float) -> float:
        if gamma == 1:
            raise ValueError(
                "at 1, correct planners fail: the textbook's stopping rule is never met, and a "
                "policy that never finishes has no value. Use one below 1, such as 0.99"
            )
        return gamma


class Answer(CellPolicy):
    queries: Any = None
    """The child's word: how often it asked for transitions, and a digest of the questions."""


class KuiMdp(Interface):
    name = "kui-mdp"
    file = "mdp_agent.py"
    driver = "kui_mdp"
    expected = Expectations(
        defines="the classes `ValueIterationAgent` and `PolicyIterationAgent` with `find_policy`, "
        "or the functions `find_policy_via_value_iteration` and `find_policy_via_policy_iteration`",
        returns="a policy: a dict from each state to one of the four actions",
    )
    Parameters = Parameters
    takes = "maze"
    convention = "exit"
    weights = {VALUE: 1.0, POLICY: 1.0}
    rules = ("quality", "matching-actions")

    def measure(self, case: Case, trial: Trial) -> Record:
        first = _run(case, trial, VALUE)
        if not first.record.loaded:
            return first.record
        runs = {VALUE: first, POLICY: _run(case, trial, POLICY)}
        answers = {name: run.answer for name, run in runs.items() if run.answer}
        record = _joined(runs)
        if not answers:
            return record.model_copy(update={"failure": first.record.failure})
        problems = {name: _problem(case, name) for name in runs}
        policies = {name: one.policy(problems[name].decisions) for name, one in answers.items()}
        shares = {name: problems[name].share(policy) for name, policy in policies.items()}
        measured = {
            "quality": sum(shares.values()) / len(runs),
            "measures": shares,
            "findings": (*_findings(case, runs, shares), *_passed_off(case, answers)),
            "data": {name: policy.tolist() for name, policy in policies.items()},
        }
        return record.model_copy(update=measured)

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        return {name: _credit(record.measures.get(name), scoring) for name in self.weights}

    def joint_credit(
        self, records: Sequence[Record], scoring: Scoring
    ) -> Mapping[str, float] | None:
        if scoring.rule != "matching-actions":
            return None
        shares = {name: [one.measures.get(name, 0.0) for one in records] for name in self.weights}
        return {name: _credit(round(fmean(each), 9), scoring) for name, each in shares.items()}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        panel = Panel("Optimal values", values=_problem(case, VALUE).solution.values.tolist())
        values = GridFigure("Values", f"For gamma {case.parameters.gamma:g}.", case.world, [panel])
        drawn = (name for name in _TITLES if name in record.data)
        return [*(_figure(case, name, record.data[name]) for name in drawn), values]

    def objection(self, case: Case, scoring: Scoring) -> str | None:
        if case.maze.gamma not in (1, case.parameters.gamma):
            return "discount does not apply to this interface; set parameters.gamma"
        action, share = _problem(case, POLICY).best_constant()
        if case.points and _credit(share, scoring):
            return (
                f"a policy that always chooses {ACTION_NAMES[action]} would earn points here: "
                f"{share:.0%} of the states accept it, as optimal or as within epsilon of that. "
                "Use a more winding maze, a larger gamma, larger rewards or smaller epsilons"
            )
        return None

    def suits(self, case: Case) -> bool:
        solves = 2 if case.maze.slip.forward < 1 else 0.2  # Without slip, they end almost at once.
        effort.spend_on_solving(len(case.maze.cells), solves)
        return _problem(case, POLICY).best_constant()[1] < _BLIND_BELOW


def _problem(case: Case, algorithm: str) -> Problem:
    """The older form gives policy iteration no epsilon, and neither form may be the harder one."""
    given: Parameters = case.parameters
    own = given.evaluation_epsilon if algorithm == POLICY else 0.0
    # The textbook's threshold, epsilon (1 - gamma) / gamma, is the looser one below gamma 0.5.
    threshold = given.epsilon * max(1, (1 - given.gamma) / given.gamma)
    return problem_of(case.maze, given.gamma, max(threshold, own))


def _run(case: Case, trial: Trial, algorithm: str) -> Run[Answer]:
    maze = case.maze
    setup = {
        "algorithm": algorithm,
        "gamma": case.parameters.gamma,
        "epsilon": case.parameters.epsilon,
        "rows": maze.rows,
        "cells": maze.cells,
        "slip": asdict(maze.slip),
        "rewards": asdict(maze.rewards),
        "paid": case.world.model.reward[:, 0, 0].tolist(),
    }
    run = trial.run(Stage(setup), Answer)
    problem = run.answer.problem(_problem(case, algorithm).decisions) if run.answer else None
    return run if problem is None else Run(trial.bad_answer(run, problem))


def _joined(runs: Mapping[str, Run[Answer]]) -> Record:
    records = {_TITLES[name]: run.record for name, run in runs.items()}
    printed = (f"{title}:\n{one.output.rstrip()}" for title, one in records.items() if one.output)
    return Record(
        cpu_seconds=max(one.cpu_seconds for one in records.values()),  # The limit is for each.
        may_vary=any(one.may_vary for one in records.values()),
        output="\n\n".join(printed),
    )


def _findings(
    case: Case, runs: Mapping[str, Run[Answer]], shares: Mapping[str, float]
) -> Iterator[Finding]:
    found = {}
    for name, run in runs.items():
        if run.record.failure:
            found[_TITLES[name]] = _no_policy(run.record.failure)
        elif run.answer and shares[name] < 1:
            found[_TITLES[name]] = findings.explain(_problem(case, name), run.answer)
    if len(found) == 2 and len({one.message for one in found.values()}) == 1:
        found = {"Both algorithms": found[_TITLES[VALUE]]}
    for title, finding in found.items():
        message = f"{title}: {finding.message[0].lower()}{finding.message[1:]}"
        yield finding.model_copy(update={"message": message, "wording": ""})


def _no_policy(failure: Failure) -> Finding:
    message = f"No policy came back. {failure.reason}"
    return Finding(code="no-policy", message=message, hint=failure.hint, detail=failure.text)


def _passed_off(case: Case, answers: Mapping[str, Answer]) -> list[Finding]:
    match [answer.queries for answer in answers.values()]:
        case [[int(count), int(digest)], second] if second == [count, digest]:
            passes = count // (4 * len(case.maze.cells))
            return [_SAME_ALGORITHM] if passes >= _LEAST_PASSES else []
    return []


def _credit(share: float | None, scoring: Scoring) -> float:
    if share is None:
        return 0.0
    if scoring.rule == "matching-actions":
        return next((credit for least, credit in _COURSE_TABLE if share >= least), 0.0)
    return 1.0 if share == 1 else _FLAWED * scoring.ramp(share)


def _figure(case: Case, algorithm: str, policy: list[int]) -> Figure:
    problem = _problem(case, algorithm)
    wrong, decisions = problem.costliest_first(np.array(policy)), problem.decisions
    theirs = [[a] if a != MISSING and decisions[state] else [] for state, a in enumerate(policy)]
    accepted = [np.flatnonzero(row).tolist() for row in problem.accepted & decisions[:, None]]
    panels = [
        Panel("Your policy", arrows=theirs, marked=wrong),
        Panel("Accepted actions", arrows=accepted),
    ]
    caption = "Every state has an accepted action."
    if wrong:
        caption = f"The marked cells have no accepted action: {len(wrong)} of {decisions.sum()}."
    return GridFigure(_TITLES[algorithm], caption, case.world, panels)


INTERFACE = KuiMdp()
