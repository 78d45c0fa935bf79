"""The Markov chain that a policy makes of a model, and the rewards that it collects."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from reference.graph import Graph
from reference.matrices import fixed_point, geometric_sum, matrix_of
from reference.model import Bools, Floats, Ints, Model
from reference.policies import Policy, action_probabilities

# Past this many expected steps, rounding swamps the chance that an episode ends.
_LONGEST_EPISODE = 1e12


@dataclass(frozen=True, eq=False)
class Chain:
    """Transitions that continue the episode, each state's mean reward, and where it may end."""

    sources: Ints
    targets: Ints
    probability: Floats
    reward: Floats
    may_end: Bools

    @classmethod
    def of(cls, model: Model, policy: Policy) -> Self:
        choice = action_probabilities(model, policy)
        weight = (choice[:, :, None] * model.continuing).ravel()
        used = np.flatnonzero(weight > 0)
        return cls(
            sources=used // model.next_state[0].size,
            targets=model.next_state.ravel()[used],
            probability=weight[used],
            reward=np.einsum("sa,sa->s", choice, model.expected_reward),
            may_end=np.einsum("sa,sa->s", choice, model.ending) > 0,
        )

    def total(self, reward: Floats, gamma: float) -> Floats:
        """The expected discounted sum of `reward` from each state, without a step limit."""
        if gamma < 1:
            return self._solve(gamma * self.probability, reward)
        # An episode that never ends settles in a loop: a closed class of states. Stopping at
        # one anchor in each loop makes the equations solvable, and gives an anchor the reward
        # of one lap. A loop that pays nothing is then already right.
        anchors = self._backward.roots(~self._backward.spread(self.may_end))
        values = self._solve_undiscounted(self.probability * ~anchors[self.targets], reward)
        if anchors.any():
            values += self._endless_rewards(anchors, values, reward)
        return values

    def total_within(self, horizon: int, reward: Floats, gamma: float) -> Floats:
        """The expected discounted sum of the first `horizon` rewards from each state."""
        return geometric_sum(self._matrix(gamma * self.probability), reward, horizon)

    def visits_within(self, horizon: int, start: Floats, gamma: float) -> Floats:
        """The expected discounted number of the first `horizon` steps taken from each state."""
        return geometric_sum(self._matrix(gamma * self.probability).T, start, horizon)

    @cached_property
    def _backward(self) -> Graph:
        return Graph(len(self.reward), self.targets, self.sources)

    def _endless_rewards(self, anchors: Bools, lap: Floats, reward: Floats) -> Floats:
        """What loops add to each state: 0, inf, -inf, or nan where the sum never settles."""
        gains = anchors & self._backward.spread(reward > 0)
        losses = anchors & self._backward.spread(reward < 0)
        rounding = 1e-12 * np.abs(reward).max()
        rises = self._backward.spread(gains & ~(losses & (lap < -rounding)))
        falls = self._backward.spread(losses & ~(gains & (lap > rounding)))
        return np.select([rises & falls, rises, falls], [np.nan, np.inf, -np.inf], 0.0)

    def _solve_undiscounted(self, weights: Floats, reward: Floats) -> Floats:
        """Solve for the expected steps as well, which show whether the answer can be trusted."""
        try:
            values, steps = self._solve(weights, np.stack([reward, np.ones_like(reward)], 1)).T
        except np.linalg.LinAlgError:
            pass
        else:
            if steps.min() > 0.5 and steps.max() < _LONGEST_EPISODE:
                return np.array(values)
        return self._solve(weights * (1 - 1 / _LONGEST_EPISODE), reward)

    def _solve(self, weights: Floats, reward: Floats) -> Floats:
        """Solve the Bellman equation values = reward + matrix @ values."""
        return fixed_point(self._matrix(weights), reward)

    def _matrix(self, weights: Floats) -> Any:
        n_states = len(self.reward)
        return matrix_of(self.sources, self.targets, weights, (n_states, n_states))
