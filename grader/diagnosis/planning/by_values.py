"""Names a planner's mistake from its values, which show exactly which backup it does.

A mistake is named only if it explains the answer on every problem: the case's and the probes'.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.planning import by_policy, mistakes, stopping
from grader.diagnosis.planning.mistakes import Suspect
from grader.diagnosis.planning.problem import EXACT, Plan, Problem
from grader.findings.naming import Mistake
from reference.backup import Backup
from reference.model import Bools, Floats

Answered = tuple[Problem, Plan]

_mistake = functools.partial(Mistake, context="planning")

UNKNOWN = _mistake(
    "unknown-mistake",
    "Your values are not those that the Bellman backups give.",
    "Work out one backup by hand, and compare each number with your code's. Then check that your "
    "loop does not stop too soon.",
)
NOT_GREEDY = _mistake(
    "policy-not-greedy",
    "Your policy does not always take the action that has the highest value.",
    "In each state, work out every action's value as in the backup, and take the largest.",
)
VALUE_ITERATION = _mistake(
    "value-iteration-instead-of-policy-iteration",
    "Your values are exactly those of value iteration, but this task asks for policy iteration.",
    "Evaluate the current policy until its values settle, then improve it, and repeat.",
)
_NEVER_UPDATED = _mistake(
    "never-updated",
    "All of the values that you return are zero.",
    "Check that you store each new value in the table that you return, and that your backup adds "
    "the reward.",
)
_NOT_FINITE = _mistake(
    "values-not-finite",
    "Some of your values are NaN or infinite.",
    "Check that each outcome is multiplied by its probability and by gamma, and that every sum "
    "starts again from zero.",
)
_STOPPED_IMPROVING = _mistake(
    "stopped-before-policy-stable",
    "Your policy iteration evaluates a policy correctly, but stops while it can still be improved.",
    stopping.ONE_IMPROVEMENT.hint,
)
_WRONG_COUNT = _mistake(
    "wrong-number-of-sweeps",
    "Your backups are right, but your code does not do the number of sweeps that it is given.",
    "Start from zero in every state, and do exactly that many sweeps, however much values change.",
)
_IN_PLACE = _mistake(
    "sweeps-in-place",
    "Your sweep uses values that it has just changed, but this task asks for the previous sweep's.",
    "Write the new values into a second table, and replace the old table after the sweep.",
)
_NOT_IN_PLACE = _mistake(
    "sweeps-not-in-place",
    "Your sweep uses the previous sweep's values, but this task asks for sweeps in place.",
    "Keep one table, and store each new value in it before you go on to the next state.",
)
_IN_CHOOSING = {
    mistake: mistake.reworded(
        "choosing", message=f"The mistake is where you choose the policy. {mistake.message}"
    )
    for mistake in mistakes.CATALOGUE
    if mistake is not mistakes.NO_DISCOUNT
}
_IN_CHOOSING[mistakes.NO_DISCOUNT] = mistakes.NO_DISCOUNT.reworded(
    "choosing",
    message="Where you choose the policy, gamma must multiply the next state's value, and not the "
    "reward. Your code gives the two the same weight.",
)
"""A choice cannot tell that from a gamma near 1, nor from a bracket around both terms."""
_SAME_DIGITS = 1e-12
"""Values that agree this closely, relative to the largest, came from the same operations."""


def matches(answers: Sequence[Answered], gamma: float, improves: bool) -> list[Finding]:
    """The mistakes that explain wrong values. `improves` says that it is policy iteration."""
    tables = [problem.cleaned(_values(plan)) for problem, plan in answers]
    if not any(table.any() for table in tables):
        return [_NEVER_UPDATED.found()]
    if not all(np.isfinite(table).all() for table in tables):
        return [_NOT_FINITE.found()]
    if stops := _wrong_stop(answers, improves):
        return [stops]
    suspects = list(mistakes.suspects([problem for problem, _ in answers], gamma))
    found = _found(one for one in suspects if all(map(_gives_values, answers, one.backups)))
    if found or not improves or any(plan.chosen is None for _, plan in answers):
        return found
    if all(_evaluates(answer, answer[0].backup) for answer in answers):
        return reading_matches(answers, gamma) or [_STOPPED_IMPROVING.found()]
    return _found(one for one in suspects if all(map(_evaluates, answers, one.backups)))


def reading_matches(answers: Sequence[Answered], gamma: float) -> list[Finding]:
    """The mistakes that explain how wrong policies were read from the planner's own values."""
    suspects = mistakes.suspects([problem for problem, _ in answers], gamma)
    fitting = [one.mistake for one in suspects if all(map(_gives_policy, answers, one.backups))]
    found = [_IN_CHOOSING[mistake].found() for mistake in fitting]
    return [one for one in found if one.code == "no-discount"] or found


def is_value_iteration(answers: Sequence[Answered]) -> bool:
    """Whether some answer proves it, and none speaks against it."""
    return {_is_a_sweep(*answer) for answer in answers} - {None} == {True}


def _is_a_sweep(problem: Problem, plan: Plan) -> bool | None:
    """Whether the values are, to the last digits, some sweep of value iteration from zero.

    Values that have converged fully, or that evaluating the best policy gives too, tell nothing.
    """
    if plan.values is None:
        return False
    values, noise = problem.cleaned(plan.values), _SAME_DIGITS * problem.scale
    if not np.abs(values - problem.limit).max() > 1e4 * noise:
        return None
    optimal = np.eye(problem.model.n_actions)[problem.solution.policy]
    tables = (_sweeps(problem), _sweeps(problem, replace(problem.backup, policy=optimal)))
    iterates, evaluates = (any(np.abs(values - one).max() <= noise for one in t) for t in tables)
    return None if iterates and evaluates else iterates


def _sweeps(problem: Problem, backup: Backup | None = None) -> Iterator[Floats]:
    return (values for _, values in stopping.first_sweeps(problem, backup))


def _found(suspects: Iterable[Suspect]) -> list[Finding]:
    return [suspect.mistake.found(suspect.detail) for suspect in suspects]


def _values(plan: Plan) -> Floats:
    assert plan.values is not None
    return plan.values


def _gives_values(answer: Answered, backup: Backup) -> bool:
    problem, plan = answer
    if plan.q is not None and problem.start is not None:
        return not problem.q_errors(plan.q, backup).any()
    if not problem.sweeps:
        return problem.are_settled(_values(plan), backup)
    sweeps = (problem.after_sweeps(backup, in_place) for in_place in (False, True))
    last = (next(itertools.islice(one, problem.sweeps - 1, None)) for one in sweeps)
    return _is_among(answer, last)


def _evaluates(answer: Answered, backup: Backup) -> bool:
    """Whether the values are those of the planner's own policy, under this backup."""
    problem, plan = answer
    assert plan.chosen is not None
    taken = np.where(plan.chosen.any(axis=1, keepdims=True), plan.chosen, backup.allowed)
    policy = taken / taken.sum(axis=1, keepdims=True)
    return problem.are_settled(_values(plan), replace(backup, policy=policy))


def _gives_policy(answer: Answered, backup: Backup) -> bool:
    """A backup that ties all the actions would fit any policy, so ties go to the first or last."""
    problem, plan = answer
    assert plan.chosen is not None
    values = problem.cleaned(_values(plan))
    slack = 2 * problem.tolerance + EXACT * np.abs(values).max()
    allowed: Bools = by_policy.chosen_by(backup, values, slack)[problem.decisions]
    tells = (allowed != problem.model.allowed[problem.decisions]).any()
    return bool(tells and not (plan.chosen[problem.decisions] & ~allowed).any())


def _is_among(answer: Answered, tables: Iterable[Floats]) -> bool:
    return any(answer[0].are_close(_values(answer[1]), table) for table in tables)


def _wrong_stop(answers: Sequence[Answered], improves: bool) -> Finding | None:
    """The finding for right backups in a loop that ends at the wrong time."""
    if answers[0][0].start is not None:
        return None
    if answers[0][0].sweeps:
        return _wrong_sweeps(answers)
    wrong = [answer for answer in answers if not answer[0].has_right_values(answer[1])]
    if improves and all(map(_is_first, wrong)):
        return stopping.ONE_IMPROVEMENT.found()
    if improves and all(_is_among(one, stopping.one_sweep_values(one[0])) for one in wrong):
        return stopping.ONE_SWEEP_EVALUATION.found()
    counts = [_sweeps_done(answer) for answer in wrong]
    if all(counts):
        return stopping.FEW_SWEEPS.found(f"Your values are those after sweep {counts[-1]}.")
    return None


def _is_first(answer: Answered) -> bool:
    """Whether the values are those of a usual first policy, to within the tolerance."""
    problem, plan = answer
    backups = (replace(problem.backup, policy=one) for one in stopping.first_policies(problem))
    return any(problem.are_settled(_values(plan), backup) for backup in backups)


def _sweeps_done(answer: Answered) -> int | None:
    sweeps = stopping.first_sweeps(answer[0])
    return next((number for number, values in sweeps if _is_among(answer, [values])), None)


def _wrong_sweeps(answers: Sequence[Answered]) -> Finding | None:
    for in_place, mistake in ((True, _IN_PLACE), (False, _NOT_IN_PLACE)):
        if all(replace(p, in_place=(in_place,)).has_right_values(plan) for p, plan in answers):
            return mistake.found()
    counts = [_sweeps_done(answer) for answer in answers]
    settled = [problem.are_settled(_values(plan), problem.backup) for problem, plan in answers]
    if not all(count or is_settled for count, is_settled in zip(counts, settled, strict=True)):
        return None
    done = "have converged" if settled[0] else f"are those after sweep {counts[0]}"
    return _WRONG_COUNT.found(f"`sweeps` was {answers[0][0].sweeps}, but your values {done}.")
