"""Names the mistake behind wrong policies, where a planner gives no values.

A mistake fits when it can give the whole policy on every problem. One that allows many actions fits
many policies by chance, so each is weighed by how likely it makes these, against errors that fell
anywhere.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.planning import mistakes, stopping
from grader.diagnosis.planning.problem import Problem, greedy_actions
from grader.findings.naming import Mistake
from reference.backup import Backup
from reference.model import Bools, Floats

Answered = tuple[Problem, Bools]
Outcomes = Callable[[int], Iterable[Bools]]
"""For a problem's index, the tables of actions that a mistaken planner may choose from."""

CONSTANT = Mistake(
    "constant-policy",
    "Your policy has the same action in every state.",
    "Check that you return the improved policy, and that different actions get different values.",
    context="planning",
)
MISSING_STATES = Mistake(
    "missing-states",
    "Your policy has no action for some states.",
    "Give an action to every state that is not terminal.",
    context="planning",
)
UNKNOWN = Mistake(
    "unknown-mistake",
    "In some states, your policy does not take the best action.",
    "Work out one backup by hand, and compare it with your code's. Then check that your loops do "
    "not stop before the values have settled and no action changes.",
    context="planning-policy",
)

_LEAST_WRONG = 2
"""A single near tie tips over under almost any mistake."""
_ODDS = math.log(1000)
"""How much likelier than chance a mistake must make the policies."""
_RIVALS = math.log(1e4)
"""How much likelier than another mistake, for that one to be ruled out."""
_FEW_SWEEPS = 8
_MAX_SWEEPS = 1000


def fault_of_form(problem: Problem, chosen: Bools) -> Finding | None:
    rows = chosen[problem.decisions]
    if missing := np.count_nonzero(~rows.any(axis=1)):
        return MISSING_STATES.found(f"States without an action: {missing}.")
    is_constant = len(rows) > 2 and rows[0].sum() == 1 and (rows == rows[0]).all()
    return CONSTANT.found() if is_constant else None


def matches(answers: Sequence[Answered], gamma: float, improves: bool) -> list[Finding]:
    """The mistakes that explain every answer. Put small problems first: most fail there."""
    wrong = [len(problem.wrong_states(chosen)) for problem, chosen in answers]
    if sum(wrong) < _LEAST_WRONG:
        return []
    least = _ODDS - sum(map(_log_ways_to_err, (problem for problem, _ in answers), wrong))
    problems = [problem for problem, _ in answers]
    weighed = [
        (_weight(answers, outcomes), mistake)
        for mistake, outcomes in _candidates(problems, gamma, improves)
    ]
    least = max(least, max(weight for weight, _ in weighed) - _RIVALS)
    found = [mistake.found() for weight, mistake in weighed if weight >= least]
    # A policy cannot tell a gamma near 1 from no discount at all.
    covered = "wrong-gamma" if any(one.code == "no-discount" for one in found) else ""
    return [one for one in found if one.code != covered]


def chosen_by(backup: Backup, values: Floats, slack: float = 0.0) -> Bools:
    """The actions that a planner with this backup reads from these values."""
    sign = -1 if backup.pick is mistakes.worst else 1
    return greedy_actions(sign * backup.q(values), backup.allowed, slack)


def _candidates(
    problems: list[Problem], gamma: float, improves: bool
) -> Iterator[tuple[Mistake, Outcomes]]:
    for suspect in mistakes.suspects(problems, gamma):
        yield suspect.mistake, functools.partial(_solved, problems, suspect.backups)
    if not problems[0].sweeps:
        yield stopping.FEW_SWEEPS, lambda index: _after_few_sweeps(problems[index])
    if improves:
        yield stopping.ONE_IMPROVEMENT, lambda index: _after_one_improvement(problems[index])


def _weight(answers: Sequence[Answered], outcomes: Outcomes) -> float:
    total = 0.0
    for index, (problem, chosen) in enumerate(answers):
        rows = problem.decisions
        total += max(_log_likelihood(table[rows], chosen[rows]) for table in outcomes(index))
        if total == -math.inf:
            break
    return total


def _solved(problems: list[Problem], backups: Sequence[Backup], index: int) -> Iterator[Bools]:
    """The mistake may be in the sweeps, in how the policy is read from the values, or in both."""
    problem, backup = problems[index], backups[index]
    slack = 2 * problem.tolerance / max(1 - problem.model.gamma, 0.01)
    if problem.start is not None:
        pairs = [(backup, problem.start)]
    else:
        values = _final_values(problem, backup)
        pairs = [(backup, values), (problem.backup, values)]
        if backup.pick is mistakes.worst or not problem.maze:
            pairs.append((backup, problem.values))
    for (reading, values), allowance in itertools.product(pairs, (0.0, slack)):
        yield chosen_by(reading, values, allowance)


def _final_values(problem: Problem, backup: Backup) -> Floats:
    before = np.zeros(problem.model.n_states)
    for values in itertools.islice(backup.sweeps(before), problem.sweeps or _MAX_SWEEPS):
        if not np.abs(values - before).max() > problem.tolerance / 100:
            break
        before = values
    return values


@functools.lru_cache(maxsize=64)
def _after_few_sweeps(problem: Problem) -> list[Bools]:
    reward = problem.backup.reward[:, 0]
    starts = [np.zeros_like(reward)]
    starts += [np.where(problem.decisions, 0.0, reward), reward] if problem.maze else []
    orders = [(problem.backup, np.arange(len(reward)))]
    if problem.maze:  # The older KUI package lists its states column by column.
        orders.append(_reordered(problem.backup, np.lexsort(np.array(problem.maze.cells).T)))
    return [
        chosen_by(problem.backup, values[np.argsort(order)])
        for start, (backup, order), in_place in itertools.product(starts, orders, (False, True))
        for values in itertools.islice(backup.sweeps(start[order], in_place), _FEW_SWEEPS)
    ]


def _reordered(backup: Backup, order: np.ndarray) -> tuple[Backup, np.ndarray]:
    next_state = np.argsort(order)[backup.next_state[order]]
    rows = {name: getattr(backup, name)[order] for name in ("reward", "weight", "allowed")}
    return replace(backup, next_state=next_state, **rows), order


@functools.lru_cache(maxsize=64)
def _after_one_improvement(problem: Problem) -> list[Bools]:
    slack = problem.tolerance / max(1 - problem.model.gamma, 0.01)
    return [chosen_by(problem.backup, one, slack) for one in stopping.first_policy_values(problem)]


def _log_ways_to_err(problem: Problem, wrong: int) -> float:
    others = max(1, problem.model.n_actions - 1)
    return math.log(math.comb(int(problem.decisions.sum()), wrong) * others**wrong)


def _log_likelihood(allowed: Bools, chosen: Bools) -> float:
    """Ties may go to the first action, to the last, or anywhere."""
    if (chosen & ~allowed).any():
        return -math.inf
    for order in (slice(None), slice(None, None, -1)):
        if (chosen[:, order].argmax(axis=1) == allowed[:, order].argmax(axis=1)).all():
            return 0.0
    return -float(np.log(allowed.sum(axis=1)).sum())
