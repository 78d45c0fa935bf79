"""Runs the two planners of `kui-mdp`, and says why one's policy is wrong or missing."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from grader.cases.case import Case
from grader.core.records import Failure, Finding, Record
from grader.core.seeds import PUBLIC, derive
from grader.diagnosis.kui.policy import SWAPPED, CellPolicy
from grader.diagnosis.planning import endless, maze_probes
from grader.diagnosis.planning.problem import Problem, as_choices
from grader.findings.naming import Mistake
from grader.sandbox.hurdles import CLEARED, NO_ANSWER, Aspect, Score
from grader.sandbox.trial import Run, Stage, Trial
from reference.model import Bools

VALUE, POLICY = "value-iteration", "policy-iteration"
TITLES = {VALUE: "Value iteration", POLICY: "Policy iteration"}
_DEFINED = {
    VALUE: "a class `ValueIterationAgent` with `find_policy`, or a function "
    "`find_policy_via_value_iteration`",
    POLICY: "a class `PolicyIterationAgent` with `find_policy`, or a function "
    "`find_policy_via_policy_iteration`",
}
BOTH_DEFINED = (
    "the classes `ValueIterationAgent` and `PolicyIterationAgent` with `find_policy`, or the "
    "functions `find_policy_via_value_iteration` and `find_policy_via_policy_iteration`"
)

_LEAST_PASSES = 8
"""Over the whole model. Fewer may be the same preparation for two different algorithms."""

_PROBE_SECONDS = 3.0
_MOST_REMEMBERED = 64

_SAME_ALGORITHM = Mistake(
    "same-algorithm",
    "Value iteration and policy iteration asked the model the same questions, in the same order.",
    "They may be one algorithm under two names. Read the code before you act on this.",
)
_PROBED: dict[tuple[str, str, Problem], Bools | None] = {}
"""Probes are the same on every case, so each is run once for a submission's digest."""


class Answer(CellPolicy):
    queries: Any = None
    """The child's word: how often it asked for transitions, and a digest of the questions."""


def run_planner(trial: Trial, algorithm: str, problem: Problem, epsilon: float) -> Run[Answer]:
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
    answer = run_planner(public, algorithm, problem, maze_probes.EPSILON).answer
    return as_choices(answer.policy(problem.decisions), 4) if answer else None


def _probed(trial: Trial, algorithm: str, problem: Problem) -> Bools | None:
    key = trial.files.digest, algorithm, problem
    if key not in _PROBED:
        if len(_PROBED) >= _MOST_REMEMBERED:
            _PROBED.clear()
        _PROBED[key] = chosen = _choices(trial, algorithm, _PROBE_SECONDS, problem)
        return chosen
    return _PROBED.get(key)


def nearness(algorithm: str, problem: Problem, trial: Trial) -> Score:
    if (chosen := _choices(trial, algorithm, trial.limits.seconds, problem)) is None:
        return NO_ANSWER
    return CLEARED if (share := problem.share(chosen)) == 1 else Score(Aspect.UPDATE, share)


def joined_record(runs: Mapping[str, Run[Answer]]) -> Record:
    records = {TITLES[name]: run.record for name, run in runs.items()}
    printed = (f"{title}:\n{one.output.rstrip()}" for title, one in records.items() if one.output)
    return Record(
        cpu_seconds=max(one.cpu_seconds for one in records.values()),  # The limit is for each.
        may_vary=any(one.may_vary for one in records.values()),
        output="\n\n".join(printed),
    )


def findings(
    trial: Trial,
    problems: Mapping[str, Problem],
    runs: Mapping[str, Run[Answer]],
    shares: Mapping[str, float],
) -> Iterator[Finding]:
    for name, run in runs.items():
        problem = problems[name]
        if run.record.failure:
            finding = _no_policy(trial, name, problem, run.record.failure)
        elif run.answer and shares[name] < 1:
            finding = _wrong_policy(trial, name, problem, run.answer)
        else:
            continue
        yield finding.but(subject=TITLES[name], check=name)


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
    reason = failure.reason.replace(BOTH_DEFINED, _DEFINED[algorithm])
    words = {"message": reason, "hint": failure.hint, "detail": failure.text}
    return Finding(code="no-policy", lines=lines, **words)


def same_algorithm(case: Case, answers: Mapping[str, Answer]) -> list[Finding]:
    match [answer.queries for answer in answers.values()]:
        case [[int(count), int(digest)], second] if second == [count, digest]:
            if count // (4 * len(case.maze.cells)) >= _LEAST_PASSES:
                return [_SAME_ALGORITHM.found().but(staff_only=True)]
    return []
