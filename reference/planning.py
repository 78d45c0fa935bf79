"""Optimal values and policies of a known model.

Every planner starts from the values of a policy that finishes, and changes an action only for a
strictly better one. That is what makes them right at gamma 1, where a policy that is merely
greedy may walk between equally good states for ever, and where sweeps that start from zero may
settle on values that no policy attains.
"""

import math
from dataclasses import dataclass

import numpy as np

from reference.evaluation import evaluate, q_from_values
from reference.finishing import finishing_policy
from reference.matrices import matrix_of
from reference.model import Bools, Floats, Ints, Model


class DivergenceError(ValueError):
    """The model has no optimum: without a discount, a loop collects reward for ever."""


@dataclass(frozen=True, eq=False)
class Solution:
    """Optimal values, and a policy that attains them. Forbidden actions have a q of -inf."""

    values: Floats
    q: Floats
    policy: Ints
    allowed: Bools

    def optimal_actions(self, tolerance: float = 1e-9) -> Bools:
        """The allowed actions within `tolerance` of the best.

        At gamma 1 a policy made of these can still loop for ever; `evaluate` tells.
        """
        return np.asarray(self.allowed & (self.q >= self.q.max(axis=1, keepdims=True) - tolerance))


def solve(model: Model) -> Solution:
    """The exact optimum by the fastest way: policy iteration that looks many sweeps ahead."""
    return policy_iteration(model, sweeps=10 + 2 * math.isqrt(model.n_states))


def policy_iteration(model: Model, sweeps: int = 1) -> Solution:
    """Evaluate the policy exactly and improve it by `sweeps` sweeps, until nothing improves."""
    if sweeps < 1:
        raise ValueError(f"sweeps must be at least 1, not {sweeps}")
    policy, values, sweep = _begin(model)
    while True:
        better_policy, estimate = policy.copy(), values.copy()
        for _ in range(sweeps):
            if not sweep(estimate, better_policy):
                break
        if np.array_equal(better_policy, policy):
            return Solution(values, q_from_values(model, values), policy, model.allowed)
        better_values = _bounded_values(model, better_policy)
        finite = np.isfinite(values)
        if (better_values[finite] - values[finite]).sum() > 0:
            policy, values = better_policy, better_values
        else:
            sweep.rounding *= 10  # a rounding error passed for a gain, perhaps closing a loop


def value_iteration(model: Model, tolerance: float = 1e-12) -> Solution:
    """Sweep the Bellman update over all states until none gains more than `tolerance`.

    The values approach the optimum from below, and the policy is worth at least as much.
    """
    policy, values, sweep = _begin(model)
    sweeps = 0
    while sweep(values, policy) > tolerance:
        sweeps += 1
        if sweeps % 256 == 0:
            _bounded_values(model, policy)  # or a loop that gains would keep us here for ever
    return Solution(values, q_from_values(model, values), policy, model.allowed)


class _Sweep:
    """The Bellman optimality update, laid out action by action because that is fastest."""

    def __init__(self, model: Model, usable: Bools) -> None:
        self.rounding = 1e-13  # a gain below this share of the largest value does not count
        used = (model.continuing > 0) & usable[:, :, None]
        states, actions, _ = np.nonzero(used)
        self._reward = np.where(usable, model.expected_reward, -np.inf).T.copy()
        self._hopeful = usable.any(axis=1)
        self._discounted_transitions = matrix_of(
            actions * model.n_states + states,
            model.next_state[used],
            model.gamma * model.continuing[used],
            (usable.size, model.n_states),
        )

    def __call__(self, values: Floats, policy: Ints) -> float:
        """Improve the values and the policy in place, and return the largest gain."""
        finite = np.where(self._hopeful, values, 0.0)  # no usable action leads to the others
        q = (self._discounted_transitions @ finite).reshape(self._reward.shape)
        q += self._reward
        gain = q.max(axis=0) - finite
        improved = np.flatnonzero(gain > self.rounding * np.abs(finite).max())
        policy[improved] = q.take(improved, axis=1).argmax(axis=0)
        values[improved] += gain[improved]
        return float(gain[improved].max(initial=0.0))


def _begin(model: Model) -> tuple[Ints, Floats, _Sweep]:
    policy, safe = finishing_policy(model)
    usable = safe if model.gamma == 1 else model.allowed
    if not np.array_equal(usable, model.allowed):
        _refuse_gaining_loops(model)
    return policy, _bounded_values(model, policy), _Sweep(model, usable)


def _bounded_values(model: Model, policy: Ints) -> Floats:
    values = evaluate(model, policy)
    if not (bounded := values < np.inf).all():
        raise DivergenceError(
            f"from state {np.argmin(bounded)} a policy can collect reward for ever; "
            "use a gamma below 1, or make every loop lose reward"
        )
    return values


def _refuse_gaining_loops(model: Model) -> None:
    """Find the loops that only unsafe actions reach: with a way to quit, every action is safe."""
    if not (model.allowed & (model.expected_reward > 0) & (model.ending == 0)).any():
        return
    one_more = ((0, 0), (0, 1), (0, 0))
    with_quitting = Model(
        next_state=np.pad(model.next_state, one_more),
        probability=np.pad(model.probability, one_more, constant_values=1 / model.reward.shape[2]),
        reward=np.pad(model.reward, one_more),
        terminated=np.pad(model.terminated, one_more, constant_values=True),
        start=model.start,
        allowed=np.pad(model.allowed, one_more[:2], constant_values=True),
    )
    solve(with_quitting)
