"""One Bellman backup, worked out with its numbers, that shows where a planner's answer is wrong."""

import numpy as np

from grader.diagnosis.planning.problem import Plan, Problem
from grader.figures.comparisons import state_label
from grader.findings.naming import Evidence
from reference.backup import best
from reference.model import Bools, Floats, World

_MOST_TERMS = 6


def action_name(world: World, action: int) -> str:
    return world.action_names[action] if world.actions is None else str(world.actions[action])


def wrong_value(problem: Problem, plan: Plan) -> Evidence:
    """The state whose value is furthest from its backup."""
    assert plan.values is not None
    if plan.q is not None and problem.start is not None:
        errors = problem.q_errors(plan.q, problem.backup)
        given = "the values that you were given"
        return wrong_action_value(problem, plan.q, errors, problem.start, given)
    own = problem.cleaned(plan.values)
    values, source = _next_values(problem, own)
    right = problem.values if problem.sweeps else problem.backup.value(values)
    state = int(np.nan_to_num(np.abs(problem.cleaned(right) - own), nan=np.inf).argmax())
    if problem.sweeps:
        values = problem.seen_in_last_sweep(state)
    rows = _state_rows(problem, values, state)
    return (*_heading(problem, state, source), *rows, ("Your value", f"{own[state]:.5g}"))


def wrong_action_value(
    problem: Problem, q: Floats, errors: Floats, values: Floats, source: str
) -> Evidence:
    """The entry of `q` with the largest error. `source` says what the `values` are."""
    state, action = divmod(int(errors.argmax()), problem.model.n_actions)
    theirs = ("Your value of this action", f"{q[state, action]:.5g}")
    return (*_heading(problem, state, source), _action_row(problem, values, state, action), theirs)


def wrong_action(problem: Problem, chosen: Bools) -> Evidence:
    """The state whose action gives up the most."""
    state = problem.costliest_first(chosen)[0]
    values = problem.values if problem.start is None else problem.start
    source = "the right values" if problem.start is None else "the values that you were given"
    optimal = int(np.where(problem.model.allowed[state], problem.q[state], -np.inf).argmax())
    rows = [_action_row(problem, values, state, optimal, "Best action")]
    for action in np.flatnonzero(chosen[state] & ~problem.accepted[state])[:1].tolist():
        rows.append(_action_row(problem, values, state, action, "Your action"))
    return (*_heading(problem, state, source), *rows)


def _next_values(problem: Problem, own: Floats) -> tuple[Floats, str]:
    if problem.start is not None:
        return problem.start, "the values that you were given"
    if problem.sweeps:
        return own, f"the right values before sweep {problem.sweeps} reaches this state"
    if np.isfinite(own).all() and not problem.are_settled(own, problem.backup):
        return own, "your own values"
    return problem.limit, "the right values"


def _heading(problem: Problem, state: int, source: str) -> Evidence:
    formula = "sum of P(s' | s, a) * (r + gamma * V(s'))"
    if problem.maze:
        formula = "R(s) + gamma * sum of P(s' | s, a) * V(s')"
    return (
        ("State", state_label(problem.world, state)),
        ("An action's value", f"{formula}, with gamma {problem.model.gamma:g} and {source}"),
    )


def _state_rows(problem: Problem, values: Floats, state: int) -> Evidence:
    q, allowed = problem.backup.q(values, state), problem.model.allowed[state]
    if problem.policy is None:
        action = int(np.flatnonzero(allowed & (q == best(q, allowed)))[0])
        return (_action_row(problem, values, state, action, "Best action"),)
    chances = problem.policy[state]
    taken = np.flatnonzero(chances).tolist()
    rows = tuple(_action_row(problem, values, state, one) for one in taken[:_MOST_TERMS])
    terms = [f"{chances[action]:.5g} * {_number(q[action])}" for action in taken]
    mean = ("Mean under the policy", f"{_sum(terms)} = {chances @ q:.4g}")
    return (*rows, mean) if len(taken) > 1 else rows


def _action_row(
    problem: Problem, values: Floats, state: int, action: int, title: str = "Action"
) -> tuple[str, str]:
    model, pair = problem.model, (state, action)
    ahead = np.where(model.terminated[pair], 0.0, values[model.next_state[pair]])
    listed = zip(model.probability[pair], model.reward[pair], ahead, strict=True)
    outcomes = [(f"{p:.5g}", f"{reward:.5g}", _number(v)) for p, reward, v in listed if p]
    label = f"{title}: {action_name(problem.world, action)}"
    if not model.allowed[pair]:
        return label, "this state does not offer it"
    if problem.maze:
        future = _sum([f"{p} * {v}" for p, _, v in outcomes])
        working = f"{outcomes[0][1]} + {model.gamma:g} * ({future})"
    else:
        working = _sum([f"{p} * ({r} + {model.gamma:g} * {v})" for p, r, v in outcomes])
    return label, f"{working} = {problem.backup.q(values, state)[action]:.4g}"


def _sum(terms: list[str]) -> str:
    return " + ".join(terms[:_MOST_TERMS] + ["..."] * (len(terms) > _MOST_TERMS))


def _number(value: float) -> str:
    return f"({value:.5g})" if value < 0 else f"{value + 0.0:.5g}"
