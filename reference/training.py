"""What every learner needs around its update rule: a table, exploration and a budget."""

import math
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reference.model import Floats, Ints, Model
from reference.policies import greedy_policy
from reference.sampling import Sampler
from reference.schedules import Rate, rate_at


@dataclass(frozen=True, eq=False)
class Learned:
    """A table and its greedy policy, with each episode's undiscounted return and length.

    Forbidden actions have a q of -inf. An episode that was cut short is listed like any other.
    """

    q: Floats
    policy: Ints
    returns: Floats
    lengths: Ints


class Budget:
    """Hands out episodes until either limit is reached, and keeps their results."""

    def __init__(self, episodes: int | None, steps: int | None, max_steps: int | None) -> None:
        if episodes is None and steps is None:
            raise ValueError("give episodes, steps or both")
        if min(episodes or 0, steps or 0) < 0 or (max_steps is not None and max_steps < 1):
            raise ValueError("episodes and steps must be at least 0, and max_steps at least 1")
        self._episodes = math.inf if episodes is None else episodes
        self._steps_left = sys.maxsize if steps is None else steps
        self._max_steps = max_steps or sys.maxsize
        self.returns: list[float] = []
        self.lengths: list[int] = []

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """Each episode's number and step limit. Call `record` before asking for the next."""
        while len(self.lengths) < self._episodes and self._steps_left > 0:
            yield len(self.lengths), min(self._steps_left, self._max_steps)

    def record(self, total_reward: float, length: int) -> None:
        self.returns.append(total_reward)
        self.lengths.append(length)
        self._steps_left -= length

    def learned(self, model: Model, q: list[list[float]]) -> Learned:
        table, lengths = np.array(q), np.array(self.lengths, np.intp)
        return Learned(table, greedy_policy(model, table), np.array(self.returns), lengths)


class Training:
    """One run of a learner that keeps a table of action values, which start at zero."""

    def __init__(
        self, model: Model, rng: random.Random, budget: Budget, alpha: Rate, epsilon: Rate
    ) -> None:
        self.q: list[list[float]] = np.where(model.allowed, 0.0, -np.inf).tolist()
        self.world = Sampler(model, rng.random)
        self.budget = budget
        self._model, self._random = model, rng.random
        self._alpha, self._epsilon, self.epsilon = alpha, epsilon, 0.0
        # Filled on first use, so that a short run on a large model stays cheap.
        self._actions: list[list[int]] = [[]] * model.n_states

    def episodes(self) -> Iterator[tuple[float, int]]:
        """Each episode's alpha and step limit."""
        for episode, limit in self.budget:
            self.epsilon = rate_at("epsilon", self._epsilon, episode)
            yield rate_at("alpha", self._alpha, episode), limit

    def choose(self, state: int, values: list[float] | None = None) -> int:
        """Epsilon-greedy: any allowed action with probability epsilon, else any of the best."""
        if self._random() < self.epsilon:
            actions = self._actions[state] or self._load(state)
        else:
            values = values or self.q[state]
            best = max(values)
            if values.count(best) == 1:
                return values.index(best)
            actions = _places_of(best, values)
        return actions[int(self._random() * len(actions))]

    def result(self) -> Learned:
        return self.budget.learned(self._model, self.q)

    def _load(self, state: int) -> list[int]:
        self._actions[state] = np.flatnonzero(self._model.allowed[state]).tolist()
        return self._actions[state]


def discount(model: Model, gamma: float | None) -> float:
    """The learner's own gamma if it has one, else the model's."""
    return rate_at("gamma", model.gamma if gamma is None else gamma, 0)


def _places_of(value: float, values: list[float]) -> list[int]:
    return [index for index, other in enumerate(values) if other == value]
