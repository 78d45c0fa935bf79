"""The Markov chain that a policy makes of a model, and the rewards that it collects."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from reference.graph import Graph
from reference.matrices import fixed_point, geometric_sum, matrix_of
from reference.model import Bools, Floats, Ints, Model
from reference.policies import Policy, action_probabilities

# Past this many expected steps, rounding reaches the twelfth digit of a value.
_LONG_EPISODE = 1e4
# Past this many expected steps, rounding swamps the chance that an episode ends.
_LONGEST_EPISODE = 1e12


@dataclass(frozen=True, eq=False)
class Chain:
    """Transitions that continue the episode, and each state's mean reward and chance to end."""

    sources: Ints
    targets: Ints
    probability: Floats
    reward: Floats
    ending: Floats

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
            ending=np.einsum("sa,sa->s", choice, model.ending),
        )

    def total(self, reward: Floats, gamma: float) -> Floats:
        """The expected discounted sum of `reward` from each state, without a step limit."""
        if gamma < 1:
            return fixed_point(self._matrix(gamma), reward)
        # An episode that never ends settles in a loop: a closed class of states. Stopping at
        # one anchor in each loop makes the equations solvable, and gives an anchor the reward
        # of one lap. A loop that pays nothing is then already right.
        anchors = self._backward.roots(~self._backward.spread(self.ending > 0))
        values = self._stopped(anchors[self.targets])._undiscounted_total(reward)
        if anchors.any():
            values += self._endless_rewards(anchors, values, reward)
        return values

    def total_within(self, horizon: int, reward: Floats, gamma: float) -> Floats:
        """The expected discounted sum of the first `horizon` rewards from each state."""
        return geometric_sum(self._matrix(gamma), reward, horizon)

    def start_total_within(self, horizon: int, start: Floats, gamma: float) -> float:
        """The mean of `total_within` over the start states, for the chain's own rewards."""
        matrix, reward = self._matrix(gamma), self.reward
        if not isinstance(matrix, np.ndarray):  # Few states of a large model may be on the way.
            met = np.flatnonzero(Graph(len(reward), self.sources, self.targets).spread(start > 0))
            matrix, reward, start = matrix[met][:, met], reward[met], start[met]
        return float(start[start > 0] @ geometric_sum(matrix, reward, horizon)[start > 0])

    def visits_within(self, horizon: int, start: Floats, gamma: float) -> Floats:
        """The expected discounted number of the first `horizon` steps taken from each state."""
        return geometric_sum(self._matrix(gamma).T, start, horizon)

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

    def _stopped(self, chance: Floats | Bools | float) -> Self:
        """The same chain, but each transition ends the episode instead with the given chance."""
        stopping = self.probability * chance
        ending = self.ending + self._sum_by_state(stopping)
        return replace(self, probability=self.probability - stopping, ending=ending)

    def _undiscounted_total(self, reward: Floats) -> Floats:
        """Solve for the expected steps as well, since rounding errors grow in step with them."""
        with suppress(np.linalg.LinAlgError):
            values, steps = fixed_point(self._matrix(), np.c_[reward, np.ones_like(reward)]).T
            if steps.min() > 0.5 and steps.max() < _LONGEST_EPISODE:
                return self._refined(values, reward) if steps.max() > _LONG_EPISODE else values
        return self._stopped(1 / _LONGEST_EPISODE)._refined(np.zeros_like(reward), reward)

    def _refined(self, values: Floats, reward: Floats) -> Floats:
        """Solve for the remaining error, which differences of values show without rounding."""
        for _ in range(4):  # each round gains four digits or more
            drift = self.probability * (values[self.targets] - values[self.sources])
            error = reward + self._sum_by_state(drift) - self.ending * values
            values = values + fixed_point(self._matrix(), error)
        return values

    def _sum_by_state(self, per_transition: Floats) -> Floats:
        return np.bincount(self.sources, per_transition, len(self.reward)).astype(float)

    def _matrix(self, gamma: float = 1.0) -> Any:
        shape = (len(self.reward), len(self.reward))
        return matrix_of(self.sources, self.targets, gamma * self.probability, shape)
