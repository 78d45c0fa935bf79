"""`kui-mdp`: the KUI course's planning task. Value and policy iteration each return a policy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import Field, field_validator

from grader.cases import effort
from grader.cases.case import Case
from grader.core.records import Failure, Finding, Record
from grader.core.seeds import PUBLIC, derive
from grader.core.settings import Scoring, Settings
from grader.diagnosis.kui.policy import SWAPPED, CellPolicy
from grader.diagnosis.planning import endless, maze_probes
from grader.diagnosis.planning.figures import policy_figure
from grader.diagnosis.planning.problem import Problem, as_choices, loosest_threshold, problem_of
from grader.figures.kinds import Figure, GridFigure, Panel
from grader.findings.naming import Mistake
from grader.interfaces.base import Interface
from grader.sandbox.failures import Expectations
from grader.sandbox.hurdles import CLEARED, NO_ANSWER, Aspect, Hurdle, Score
from grader.sandbox.trial import Run, Stage, Trial
from reference.maze import ACTION_NAMES
from reference.model import Bools

VALUE, POLICY = "value-iteration", "policy-iteration"
_TITLES = {VALUE: "Value iteration", POLICY: "Policy iteration"}
_DEFINED = {
    VALUE: "a class `ValueIterationAgent` with `find_policy`, or a function "
    "`find_policy_via_value_iteration`",
    POLICY: "a class `PolicyIterationAgent` with `find_policy`, or a function "
    "`find_policy_via_policy_iteration`",
}
_BOTH_DEFINED = (
    "the classes `ValueIterationAgent` and `PolicyIterationAgent` with `find_policy`, or the "
    "functions `find_policy_via_value_iteration` and `find_policy_via_policy_iteration`"
)

_COURSE_TABLE = ((0.95, 1.0), (0.9, 0.8), (0.85, 0.6), (0.8, 0.4), (0.7, 0.2))
"""The least share of matching actions for each credit: the course gives 2.5 points down to 0.5."""
_FLAWED = 0.5
"""The most that a policy with a wrong action earns. Most bugs leave nine states in ten right."""
_BLIND_BELOW = 0.6
_LEAST_PASSES = 8
"""Over the whole model. Fewer may be the same preparation for two different algorithms."""

_PROBE_SECONDS = 3.0
_PROBE_LINES = 700_000
_MOST_REMEMBERED = 64

_SAME_ALGORITHM = Mistake(
    "same-algorithm",
    "Value iteration and policy iteration asked the model the same questions, in the same order.",
    "They may be one algorithm under two names. Read the code before you act on this.",
)
_PROBED: dict[tuple[str, str, Problem], Bools | None] = {}
"""Probes are the same on every case, so each is run once for a submission's digest."""


class Parameters(Settings):
    gamma: float = Field(0.9, gt=0, le=1, description="The discount. It must be below 1.")
    epsilon: float = Field(1e-4, gt=0, description="The change in value at which sweeps stop.")
    evaluation_epsilon: float = Field(
        1e-3, ge=0, description="The largest threshold that policy evaluation may stop at."
    )

    @field_validator("gamma")
    @classmethod
    def _discounts(cls, gamma: float) -> float:
        if gamma == 1:
            raise ValueError(
                "with gamma 1, correct planners would fail: the textbook's stopping rule is never "
                "met, and a policy that never finishes has no value. Use less, such as 0.99"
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
        defines=_BOTH_DEFINED,
        returns="a policy: a dict from each state to one of the four actions",
    )
    Parameters = Parameters
    takes = "maze"
    convention = "exit"
    weights = {VALUE: 1.0, POLICY: 1.0}
    rules = ("quality", "matching-actions")

    def measure(self, case: Case, trial: Trial) -> Record:
        epsilon = case.parameters.epsilon
        first = _run(trial, VALUE, _problem(case, VALUE), epsilon)
        if not first.record.loaded:
            return first.record
        runs = {VALUE: first, POLICY: _run(trial, POLICY, _problem(case, POLICY), epsilon)}
        answers = {name: run.answer for name, run in runs.items() if run.answer}
        record = _joined(runs)
        if first.record.failure and not answers:
            return record.but(failure=endless.advised(first.record.failure))
        problems = {name: _problem(case, name) for name in runs}
        policies = {name: one.policy(problems[name].decisions) for name, one in answers.items()}
        shares = {name: problems[name].share(as_choices(one, 4)) for name, one in policies.items()}
        findings = (*_findings(case, trial, runs, shares), *_passed_off(case, answers))
        measured = {
            "quality": sum(shares.values()) / len(runs),
            "measures": shares,
            "findings": findings,
            "data": {name: policy.tolist() for name, policy in policies.items()},
        }
        if any(one.code == endless.TIES.code for one in findings):  # No computer would finish it.
            measured["may_vary"] = first.record.may_vary
        return record.but(**measured)

    def hurdles(self, case: Case, trial: Trial) -> list[Hurdle]:
        problems = (*maze_probes.general(trial.fresh), maze_probes.WAITING, maze_probes.FALLING)
        return [
            Hurdle(partial(_nearness, name, problem), _PROBE_LINES, is_measured=False)
            for problem in problems
            for name in _TITLES
        ]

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
        policies = (
            policy_figure(case.world, _problem(case, name), as_choices(np.array(one), 4), title)
            for name, title in _TITLES.items()
            if (one := record.data.get(name))
        )
        return [*sorted(policies, key=lambda figure: figure.shows != "fault"), values]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        if case.maze.gamma not in (1, case.parameters.gamma):
            return "discount does not apply to this interface; set parameters.gamma"
        if not _problem(case, VALUE).decisions.any():
            return "it has no cell in which to choose an action"
        return None

    def cautions(self, case: Case) -> list[str]:
        action, share = _problem(case, POLICY).best_constant()
        if not case.points or share < _COURSE_TABLE[-1][0]:
            return []
        choice = "the same action" if case.hidden else ACTION_NAMES[action]
        return [
            f"This maze tells little about a planner: a policy that always chooses {choice} is "
            f"accepted in {share:.0%} of its states, and can earn points. Use a more winding maze, "
            "a larger gamma, larger rewards or a smaller epsilon."
        ]

    def suits(self, case: Case) -> bool:
        solves = 2 if case.maze.slip.forward < 1 else 0.2  # Without slip, they end almost at once.
        effort.spend_on_solving(len(case.maze.cells), solves)
        return _problem(case, POLICY).best_constant()[1] < _BLIND_BELOW


def _problem(case: Case, algorithm: str) -> Problem:
    """The older form gives policy iteration no epsilon, and neither form may be the harder one."""
    given: Parameters = case.parameters
    own = given.evaluation_epsilon if algorithm == POLICY else 0.0
    threshold = loosest_threshold(given.epsilon, given.gamma)
    return problem_of(case.maze, given.gamma, max(threshold, own))


def _run(trial: Trial, algorithm: str, problem: Problem, epsilon: float) -> Run[Answer]:
    assert problem.maze
    maze = problem.maze
    setup = {
        "algorithm": algorithm,
        "gamma": problem.model.gamma,
        "epsilon": epsilon,
        "rows": maze.rows,
        "cells": maze.cells,
        "slip": asdict(maze.slip),
        "rewards": asdict(maze.rewards),
        "paid": problem.model.reward[:, 0, 0].tolist(),
    }
    run = trial.run(Stage(setup), Answer)
    fault = run.answer.problem(problem.decisions) if run.answer else None
    return run if fault is None else Run(trial.bad_answer(run, fault))


def _choices(trial: Trial, algorithm: str, seconds: float, problem: Problem) -> Bools | None:
    """The policy for a probe, or None if there is none within the time."""
    public = replace(trial, limits=trial.limits.lasting(seconds), seed=derive(PUBLIC, "kui-mdp"))
    answer = _run(public, algorithm, problem, maze_probes.EPSILON).answer
    return as_choices(answer.policy(problem.decisions), 4) if answer else None


def _probed(trial: Trial, algorithm: str, problem: Problem) -> Bools | None:
    key = trial.files.digest, algorithm, problem
    if key not in _PROBED:
        if len(_PROBED) >= _MOST_REMEMBERED:
            _PROBED.clear()
        _PROBED[key] = chosen = _choices(trial, algorithm, _PROBE_SECONDS, problem)
        return chosen
    return _PROBED.get(key)


def _nearness(algorithm: str, problem: Problem, trial: Trial) -> Score:
    if (chosen := _choices(trial, algorithm, trial.limits.seconds, problem)) is None:
        return NO_ANSWER
    return CLEARED if (share := problem.share(chosen)) == 1 else Score(Aspect.UPDATE, share)


def _joined(runs: Mapping[str, Run[Answer]]) -> Record:
    records = {_TITLES[name]: run.record for name, run in runs.items()}
    printed = (f"{title}:\n{one.output.rstrip()}" for title, one in records.items() if one.output)
    return Record(
        cpu_seconds=max(one.cpu_seconds for one in records.values()),  # The limit is for each.
        may_vary=any(one.may_vary for one in records.values()),
        output="\n\n".join(printed),
    )


def _findings(
    case: Case, trial: Trial, runs: Mapping[str, Run[Answer]], shares: Mapping[str, float]
) -> Iterator[Finding]:
    for name, run in runs.items():
        problem = _problem(case, name)
        if run.record.failure:
            finding = _no_policy(trial, name, problem, run.record.failure)
        elif run.answer and shares[name] < 1:
            finding = _wrong_policy(trial, name, problem, run.answer)
        else:
            continue
        yield finding.but(subject=_TITLES[name], check=name)


def _wrong_policy(trial: Trial, algorithm: str, problem: Problem, answer: Answer) -> Finding:
    if problem.share(as_choices(answer.policy(problem.decisions, swapped=True), 4)) == 1:
        return SWAPPED.found()
    chosen = as_choices(answer.policy(problem.decisions), 4)
    ask = partial(_probed, trial, algorithm)
    return maze_probes.explain(problem, chosen, ask, improves=algorithm == POLICY)


def _no_policy(trial: Trial, algorithm: str, problem: Problem, failure: Failure) -> Finding:
    if failure.status == "timeout" and algorithm == POLICY:
        ask = partial(_choices, trial, algorithm, max(1.0, trial.limits.seconds / 4))
        if maze_probes.hangs_on_ties(problem, ask):
            return endless.TIES.found(failure.reason)
    failure = endless.advised(failure)
    lines = tuple(f.location for f in failure.frames[-1:])
    reason = failure.reason.replace(_BOTH_DEFINED, _DEFINED[algorithm])
    words = {"message": reason, "hint": failure.hint, "detail": failure.text}
    return Finding(code="no-policy", lines=lines, **words)


def _passed_off(case: Case, answers: Mapping[str, Answer]) -> list[Finding]:
    match [answer.queries for answer in answers.values()]:
        case [[int(count), int(digest)], second] if second == [count, digest]:
            if count // (4 * len(case.maze.cells)) >= _LEAST_PASSES:
                return [_SAME_ALGORITHM.found().but(staff_only=True)]
    return []


def _credit(share: float | None, scoring: Scoring) -> float:
    if share is None:
        return 0.0
    if scoring.rule == "matching-actions":
        return next((credit for least, credit in _COURSE_TABLE if share >= least), 0.0)
    return 1.0 if share == 1 else _FLAWED * scoring.ramp(share)


INTERFACE = KuiMdp()
