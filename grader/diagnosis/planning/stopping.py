"""Planners whose backups are right but which stop too soon, with what they would then hold."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.diagnosis.planning.problem import Problem, as_choices
from grader.findings.naming import Mistake
from reference.backup import Backup
from reference.evaluation import evaluate
from reference.model import Floats
from reference.policies import greedy_policy, uniform_policy

FEW_SWEEPS = Mistake(
    "stopped-after-few-sweeps",
    "Your code stops sweeping before the values have settled.",
    "Sweep until the largest absolute change over all states is below the tolerance. Compare with "
    "a copy of the old values: after `old = V`, both names mean the same table.",
    context="planning",
)
ONE_IMPROVEMENT = Mistake(
    "stopped-after-one-improvement",
    "Your policy iteration stops after it has improved the policy once.",
    "Evaluate and improve until no action changes. Compare the new policy with a copy of the old "
    "one: after `old = policy`, both names mean the same table.",
    context="planning",
)
ONE_SWEEP_EVALUATION = Mistake(
    "one-sweep-evaluation",
    "Your policy iteration evaluates each policy by only one sweep, or a few, so it stops as soon "
    "as no action changes, although the values have not settled.",
    "Before you improve a policy, repeat the evaluation sweeps until no value changes by more than "
    "a small tolerance.",
    context="planning",
)
STOPS_ON_POLICY = Mistake(
    "stopped-when-policy-stable",
    "Your value iteration stops as soon as a sweep changes no action, although the values have not "
    "settled.",
    "Stop only when the largest change of a value is below the tolerance.",
    context="planning",
)

_MOST_SWEEPS = 300
_MOST_IN_PLACE_BACKUPS = 50_000
"""They are done one state at a time, so on a large world only the first sweeps are tried."""
_MOST_ROUNDS = 30


def first_sweeps(problem: Problem, backup: Backup | None = None) -> Iterator[tuple[int, Floats]]:
    """The values after each number of sweeps from zero, first all at once and then in place."""
    in_place_sweeps = min(_MOST_SWEEPS, _MOST_IN_PLACE_BACKUPS // problem.model.n_states)
    for in_place, most in ((False, _MOST_SWEEPS), (True, in_place_sweeps)):
        before = None
        sweeps = problem.after_sweeps(backup or problem.backup, in_place)
        for number, values in enumerate(itertools.islice(sweeps, most), 1):
            if before is not None and np.abs(values - before).max() <= 1e-12 * problem.scale:
                break
            yield number, values
            before = values


def first_policies(problem: Problem) -> Iterator[Floats]:
    """Those that people start policy iteration from: one action everywhere, or all alike."""
    allowed = problem.model.allowed
    for constant in np.eye(problem.model.n_actions, dtype=bool):
        offered = np.where((allowed & constant).any(axis=1, keepdims=True), constant, allowed)
        yield offered / offered.sum(axis=1, keepdims=True)
    yield uniform_policy(problem.model)


def first_policy_values(problem: Problem) -> Iterator[Floats]:
    for policy in first_policies(problem):
        yield evaluate(problem.model, policy)


def one_sweep_values(problem: Problem) -> Iterator[Floats]:
    """The values after each round of policy iteration that evaluates by a single sweep."""
    model, zeros = problem.model, np.zeros(problem.model.n_states)
    is_small = model.n_states * _MOST_ROUNDS <= _MOST_IN_PLACE_BACKUPS
    forms = itertools.product(first_policies(problem), {False, is_small}, (False, True))
    for policy, in_place, from_zero in forms:
        values = zeros
        for _ in range(_MOST_ROUNDS):
            backup = replace(problem.backup, policy=policy)
            yield (values := next(backup.sweeps(zeros if from_zero else values, in_place)))
            improved = greedy_policy(model, backup.q(values))
            policy, before = as_choices(improved, model.n_actions).astype(float), policy
            if (policy == before).all():
                break
