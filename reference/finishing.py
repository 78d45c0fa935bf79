"""A first policy for the planners: one that loses only a finite amount wherever any can.

Without a discount, improving on a policy works only if its values are finite. So the first one
must end the episode for certain, or come to rest where it is paid nothing ever after.
"""

import numpy as np

from reference.graph import Graph, edges
from reference.model import Bools, Ints, Model
from reference.policies import greedy_policy


def finishing_policy(model: Model) -> tuple[Ints, Bools]:
    """A policy that ends or rests for certain from every state that can, and the safe actions.

    An action is safe if it cannot lead to a state from which that is impossible.
    """
    resting = _resting_actions(model)
    can_rest = resting.sum(axis=1) > 0
    safe = model.allowed
    while True:
        can_end = (safe * model.ending).sum(axis=1) > 0
        states, next_states = edges(model, safe)
        distance = Graph(model.n_states, next_states, states).distances(can_rest | can_end)
        risky = safe & _may_enter(model, distance < 0)
        if not risky.any():
            return np.where(
                can_rest, resting.argmax(axis=1), _approach(model, safe, distance)
            ), safe
        safe = safe & ~risky


def _resting_actions(model: Model) -> Bools:
    """Actions that pay nothing and lead only to states that have such an action."""
    resting: Bools = model.allowed & (model.expected_reward == 0)
    while (leaving := resting & _may_enter(model, resting.sum(axis=1) == 0)).any():
        resting = resting & ~leaving
    return resting


def _may_enter(model: Model, states: Bools) -> Bools:
    return np.asarray(np.einsum("sao,sao->sa", model.continuing, states[model.next_state]) > 0)


def _approach(model: Model, safe: Bools, distance: Ints) -> Ints:
    """Of the safe actions that may bring the end nearer, the one that does so most on average."""
    remaining = np.where(model.terminated, -1, distance[model.next_state])
    nearer = np.einsum("sao,sao->sa", model.probability, remaining < distance[:, None, None]) > 0
    mean_remaining = np.einsum("sao,sao->sa", model.probability, remaining)
    return greedy_policy(model, np.where(safe & nearer, -mean_remaining, -np.inf))
