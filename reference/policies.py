"""Policies: an action for each state, or a probability for each state and action."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.model import Floats, Ints, Model

Policy = Ints | Floats
"""Integers of shape (n_states,), or probabilities of shape (n_states, n_actions)."""


def uniform_policy(model: Model) -> Floats:
    """Every allowed action equally often."""
    return np.asarray(model.allowed / model.allowed.sum(axis=1, keepdims=True))


def greedy_policy(model: Model, q: Floats) -> Ints:
    """The allowed action with the highest value; of tied ones, the first."""
    lowest = np.finfo(float).min  # so that an allowed action worth -inf beats a forbidden one
    return np.asarray(np.where(model.allowed, np.maximum(q, lowest), -np.inf).argmax(axis=1))


def epsilon_greedy(model: Model, policy: Policy, epsilon: float) -> Floats:
    """Follow `policy`, but with probability epsilon take any allowed action, its own included."""
    if not 0 <= epsilon <= 1:
        raise ValueError(f"epsilon must be between 0 and 1, not {epsilon}")
    return (1 - epsilon) * action_probabilities(model, policy) + epsilon * uniform_policy(model)


def action_probabilities(model: Model, policy: Policy) -> Floats:
    """Either form of policy as probabilities. ValueError if it does not fit the model."""
    given: NDArray[Any] = np.asarray(policy)
    if given.shape == (model.n_states,) and given.dtype.kind in "iu":
        choice = (given[:, None] == np.arange(model.n_actions)).astype(float)
    elif given.shape == model.allowed.shape:
        choice = given.astype(float)
    else:
        raise ValueError(
            f"a policy is {model.n_states} integers or {model.allowed.shape} probabilities, "
            f"not {given.dtype} of shape {given.shape}"
        )
    totals = np.einsum("sa->s", choice)
    unbalanced = ~(np.abs(totals - 1) <= 1e-6)
    improper = (choice < 0) | ((choice > 0) & ~model.allowed)
    if unbalanced.any() or improper.any():
        state = np.argmax(unbalanced | improper.any(axis=1))
        raise ValueError(f"state {state}: {given[state]} is no choice among the allowed actions")
    return np.asarray(choice / totals[:, None])
