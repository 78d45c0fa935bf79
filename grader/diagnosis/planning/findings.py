"""Names the mistake behind a planner's wrong policy.

A mistake fits when it can return the whole policy. One that allows many actions fits many policies
by chance, so each is weighed by how likely it makes this one, against errors that fell anywhere.
"""

import functools
import math

import numpy as np

from grader.cases.case import compiled
from grader.core.records import Finding
from grader.diagnosis.kui.policy import SWAPPED, CellPolicy, missing_states
from grader.diagnosis.planning.mistakes import CATALOGUE
from grader.diagnosis.planning.problem import Problem
from grader.figures import comparisons
from grader.findings import naming
from grader.findings.naming import Evidence, Mistake
from reference.maze import ACTION_NAMES
from reference.model import Bools, Ints

_LEAST_WRONG = 2
"""A single near tie tips over under almost any mistake."""
_ODDS = math.log(100)
"""How much likelier than chance a mistake must make the policy."""
_RIVALS = math.log(1e6)
"""How much likelier than another mistake, for that one to be ruled out."""

_UNKNOWN_HINT = (
    "Check that it does not stop too soon: sweep until the largest absolute change over all states "
    "is small, and improve a policy until no action changes."
)
_CONSTANT = Mistake(
    "constant-policy",
    "The policy has the same action in every state.",
    "Check that you return the improved policy, and that the four actions get different values.",
)


def explain(problem: Problem, answer: CellPolicy) -> Finding:
    """The one finding for an answer that has a wrong state."""
    policy = answer.policy(problem.decisions)
    wrong = problem.costliest_first(policy)
    detail = f"States without an optimal action: {len(wrong)} of {problem.decisions.sum()}."
    if problem.share(answer.policy(problem.decisions, swapped=True)) == 1:
        return SWAPPED.found(detail)
    if missing := missing_states(policy):
        return missing[0]
    if len(set(policy[problem.decisions])) == 1:
        return _CONSTANT.found(detail)
    matches = (mistake.found() for mistake in _likeliest(problem, policy, len(wrong)))
    finding = naming.name(matches, _worked_state(problem, policy, wrong[0]))
    hint = _UNKNOWN_HINT if finding.code == naming.UNKNOWN else finding.hint
    return finding.model_copy(update={"detail": detail, "hint": hint, "wording": ""})


def _likeliest(problem: Problem, policy: Ints, wrong: int) -> list[Mistake]:
    if wrong < _LEAST_WRONG:
        return []
    by_chance = -math.log(math.comb(int(problem.decisions.sum()), wrong) * 3**wrong)
    chosen = policy[problem.decisions]
    weights = {
        mistake: max(_log_likelihood(one, chosen) for one in variants)
        for mistake, variants in _outcomes(problem).items()
    }
    if (best := max(weights.values())) < by_chance + _ODDS:
        return []
    likeliest = [mistake for mistake, weight in weights.items() if weight >= best - _RIVALS]
    # No discount is one more wrong gamma, and its message covers a gamma near 1.
    covered = "wrong-gamma" if any(one.code == "no-discount" for one in likeliest) else ""
    return [mistake for mistake in likeliest if mistake.code != covered]


@functools.lru_cache(maxsize=64)
def _outcomes(problem: Problem) -> dict[Mistake, list[Bools]]:
    return {
        mistake: [allowed[problem.decisions] for allowed in variants(problem)]
        for mistake, variants in CATALOGUE.items()
    }


def _log_likelihood(allowed: Bools, chosen: Ints) -> float:
    """Ties may go to the first action, to the last, or anywhere."""
    if not allowed[np.arange(len(chosen)), chosen].all():
        return -math.inf
    first, last = allowed.argmax(axis=1), 3 - allowed[:, ::-1].argmax(axis=1)
    if (chosen == first).all() or (chosen == last).all():
        return 0.0
    return -float(np.log(allowed.sum(axis=1)).sum())


def _worked_state(problem: Problem, policy: Ints, state: int) -> Evidence:
    q, best = problem.solution.q[state], problem.solution.policy[state]
    return (
        ("State", comparisons.place(compiled(problem.maze, "exit"), state)),
        ("Optimal action", f"{ACTION_NAMES[best]}, worth {q[best]:.5g}"),
        ("Your action", f"{ACTION_NAMES[policy[state]]}, worth {q[policy[state]]:.5g}"),
    )
