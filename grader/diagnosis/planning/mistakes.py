"""Typical mistakes in a planner, each with the policies that it would return."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from grader.diagnosis.planning.problem import Problem, greedy_actions
from grader.findings import common
from grader.findings.naming import Mistake
from reference.evaluation import evaluate, q_from_values
from reference.maze import Slip
from reference.model import Bools, Floats, Model
from reference.planning import solve

Variants = Callable[[Problem], Iterable[Bools]]
"""For each way to make the mistake, the actions that it may return in each state."""

_NEARLY_ONE = 1 - 1e-6
_FEW_SWEEPS = 8
_MAX_SWEEPS = 1000

CATALOGUE: dict[Mistake, Variants] = {}


def _mistake(code: str, message: str, hint: str) -> Callable[[Variants], Variants]:
    return lambda variants: CATALOGUE.setdefault(
        Mistake(code, message, hint, context="planning"), variants
    )


def _like(mistake: Mistake, message: str) -> Callable[[Variants], Variants]:
    """A learner's mistake. Here only a policy shows it, so the message claims no more than that."""
    return _mistake(mistake.code, message, mistake.hint)


def _solved(problem: Problem, **changes: Any) -> Iterator[Bools]:
    """For the model with these changes: its optimal actions, then those that epsilon allows."""
    model = replace(problem.model, **changes)
    yield greedy_actions(solve(model).q)
    yield problem.accepted_in(model)


def _settled(problem: Problem, look_ahead: Callable[[Floats], Floats], floor: Floats) -> Bools:
    """For an update that no model describes: the greedy actions once its sweeps have settled."""
    values = np.zeros(problem.model.n_states)
    for _ in range(_MAX_SWEEPS):
        before, values = values, np.maximum(look_ahead(values).max(axis=1), floor)
        if np.abs(values - before).max() < problem.epsilon:
            break
    return greedy_actions(look_ahead(values), problem.epsilon / (1 - problem.gamma))


def _rewards(problem: Problem, ordinary: float = 1.0, terminal: float = 1.0) -> Floats:
    """The rewards, scaled by kind of cell."""
    return problem.model.reward * np.where(problem.model.terminated, terminal, ordinary)


@_like(common.NO_DISCOUNT, "The policy is the optimal one for no discount, or hardly any.")
def _no_discount(problem: Problem) -> Iterator[Bools]:
    yield from _solved(problem, gamma=_NEARLY_ONE)


@_like(common.WRONG_GAMMA, "The policy is the optimal one for another gamma than the one given.")
def _wrong_gamma(problem: Problem) -> Iterator[Bools]:
    for gamma in sorted({*common.USUAL_GAMMAS, problem.gamma**2} - {problem.gamma}):
        yield from _solved(problem, gamma=gamma)


@_mistake(
    "slip-ignored",
    "The policy is the optimal one for a floor that never slips.",
    "An action's value is an average over all of its outcomes, weighted by their probabilities.",
)
def _slip_ignored(problem: Problem) -> Iterator[Bools]:
    model = problem.model
    intended = np.zeros(model.probability.shape)
    intended[:, :, model.probability[0, 0].argmax()] = 1.0
    yield from _solved(problem, probability=intended)


@_mistake(
    "repeated-outcomes-lost",
    "The policy is what counting only one of the ways to reach a state gives.",
    "A state can be listed more than once. Add up its probabilities: a dict keeps only the last.",
)
def _repeats_lost(problem: Problem) -> Iterator[Bools]:
    slip, reward = problem.maze.slip, problem.model.expected_reward
    listed = replace(problem.maze, slip=Slip(0.25, 0.25, 0.25, 0.25)).model("exit").next_state
    repeated = np.triu(listed[:, :, :, None] == listed[:, :, None, :], k=1).any(axis=3)
    chances = np.where(repeated, 0.0, (slip.forward, slip.right, slip.backward, slip.left))
    weights = problem.gamma * chances * problem.decisions[:, None, None]
    no_floor = np.full(len(reward), -np.inf)
    yield _settled(problem, lambda values: reward + (weights * values[listed]).sum(2), no_floor)


@_like(common.MAX_CLIPPED_AT_ZERO, "The policy is what values that cannot fall below zero give.")
def _clipped(problem: Problem) -> Iterator[Bools]:
    reward = problem.model.expected_reward[:, 0]
    for floor in (np.where(problem.decisions, 0.0, reward), reward):
        yield _settled(problem, partial(q_from_values, problem.model), floor)


@_mistake(
    "min-instead-of-max",
    "The policy takes the worst actions, not the best.",
    "Values are rewards, not costs. Check both the update and how the policy is read off.",
)
def _minimum(problem: Problem) -> Iterator[Bools]:
    yield from _solved(problem, reward=-problem.model.reward)
    yield greedy_actions(-problem.solution.q, problem.epsilon / (1 - problem.gamma))


@_mistake(
    "terminal-not-absorbing",
    "The policy is the optimal one if play went on after a goal or a danger.",
    "A terminal state is worth its reward, once, and its value is never updated.",
)
def _not_absorbing(problem: Problem) -> Iterator[Bools]:
    walks_on = problem.maze.model("unlatched").next_state
    for next_state in (walks_on, problem.model.next_state):
        yield from _solved(
            problem, next_state=next_state, terminated=np.zeros(next_state.shape, bool)
        )


@_mistake(
    "terminal-reward-dropped",
    "The policy is the optimal one if goals and dangers were worth nothing.",
    "A terminal state is worth its reward. Check what its value starts at, and stays at.",
)
def _terminal_reward_dropped(problem: Problem) -> Iterator[Bools]:
    yield from _solved(problem, reward=_rewards(problem, terminal=0))


@_mistake(
    "step-reward-dropped",
    "The policy is the optimal one if steps cost nothing.",
    "Every state's value includes its own reward, not only a terminal's.",
)
def _step_reward_dropped(problem: Problem) -> Iterator[Bools]:
    yield from _solved(problem, reward=_rewards(problem, ordinary=0))


@_mistake(
    "stopped-after-few-sweeps",
    "The policy is what the first few sweeps give: the rewards have not spread yet.",
    "Stop on the largest change over all states, with old and new values kept apart.",
)
def _few_sweeps(problem: Problem) -> Iterator[Bools]:
    model, cells = problem.model, problem.maze.cells
    reward = model.expected_reward[:, 0]
    by_column = sorted(range(len(cells)), key=lambda state: cells[state][::-1])
    starts = (np.zeros_like(reward), np.where(problem.decisions, 0.0, reward), reward)
    for values, order in itertools.product(starts, (None, range(len(cells)), by_column)):
        for _ in range(_FEW_SWEEPS):
            values = _sweep(model, values, order)
            yield greedy_actions(q_from_values(model, values))


@_mistake(
    "stopped-after-one-improvement",
    "The policy is what one improvement of a constant policy gives.",
    "Evaluate and improve until no action changes. Compare the new policy with a copy of the old.",
)
def _one_improvement(problem: Problem) -> Iterator[Bools]:
    model = problem.model
    for action in range(model.n_actions):
        q = q_from_values(model, evaluate(model, np.full(model.n_states, action)))
        yield greedy_actions(q, problem.epsilon / (1 - problem.gamma))


def _sweep(model: Model, start: Floats, order: Iterable[int] | None) -> Floats:
    """In place if the states have an order; otherwise all at once."""
    if order is None:
        return np.asarray(q_from_values(model, start).max(axis=1))
    values = start.copy()
    for state in order:
        future = (model.continuing[state] * values[model.next_state[state]]).sum(axis=1)
        values[state] = (model.expected_reward[state] + model.gamma * future).max()
    return values
