"""What a policy is worth, computed exactly from the model."""

import numpy as np

from reference.chain import Chain
from reference.graph import Graph, edges
from reference.model import Bools, Floats, Model
from reference.policies import Policy


def evaluate(model: Model, policy: Policy, horizon: int | None = None) -> Floats:
    """The expected discounted return from each state, of the first `horizon` steps if given.

    With a horizon these are also the values after so many synchronous sweeps from zero.

    With gamma 1 and no horizon, an episode may never end. A loop that pays nothing adds 0, one
    that loses on average -inf, and one that gains inf. The value is nan where no total exists:
    a loop's gains and losses cancel, or both inf and -inf can happen. If episodes do end but
    take over 1e12 steps, which floats cannot resolve, each step ends them with chance 1e-12.
    """
    chain = Chain.of(model, policy)
    if horizon is None:
        return chain.total(chain.reward, model.gamma)
    return chain.total_within(horizon, chain.reward, model.gamma)


def start_value(model: Model, values: Floats) -> float:
    """The mean of `values` over the start states. Infinities elsewhere do not disturb it."""
    possible = model.start > 0
    return float(model.start[possible] @ values[possible])


def start_return(model: Model, policy: Policy, horizon: int) -> float:
    """The `start_value` of `evaluate`, with no work for states that the policy never meets."""
    return Chain.of(model, policy).start_total_within(horizon, model.start, model.gamma)


def occupancy(model: Model, policy: Policy, horizon: int) -> Floats:
    """How often the first `horizon` steps from the start are taken from each state, discounted."""
    return Chain.of(model, policy).visits_within(horizon, model.start, model.gamma)


def expected_length(model: Model, policy: Policy) -> float:
    """The mean number of steps in an episode from the start; inf if it may never end."""
    return start_value(model, Chain.of(model, policy).total(np.ones(model.n_states), gamma=1.0))


def q_from_values(model: Model, values: Floats) -> Floats:
    """Look one step ahead: the value of each state and action, and -inf for forbidden actions."""
    matters = model.gamma * model.continuing > 0  # keeps 0 * inf out of the sum
    next_values = np.where(matters, np.asarray(values)[model.next_state], 0.0)
    future = np.einsum("sao,sao->sa", model.continuing, next_values)
    return np.where(model.allowed, model.expected_reward + model.gamma * future, -np.inf)


def reachable(model: Model) -> Bools:
    """The states in which an agent can come to act. A state entered only at the end is not one."""
    return Graph(model.n_states, *edges(model, model.allowed)).spread(model.start > 0)
