"""Linear approximation, as in Sutton and Barto, chapters 9 and 10.

A value is the dot product of the weights with a vector of features, so that vector is also its
gradient. Weights start at zero, and budgets are as in `reference.learning`.
"""

import random

import numpy as np
from numpy.typing import ArrayLike

from reference.formulas import discounted_returns, sgd_step
from reference.learners import Learner, MonteCarlo, QLearning, Row, Step
from reference.model import Floats, Model
from reference.policies import Policy, action_probabilities
from reference.sampling import Lottery, Sampler
from reference.training import Budget, discount


def corridor(
    length: int = 5, step: float = -0.04, goal: float = 1.0, slip: float = 0.0, gamma: float = 1.0
) -> Model:
    """Cells in a row and one action, which walks on or, with chance `slip`, gets nowhere.

    Episodes start in cell 0. Leaving the last cell pays `goal`, and every other step `step`.
    """
    walk = [
        [[(1 - slip, cell + 1, step, False), (slip, cell, step, False)]]
        for cell in range(length - 1)
    ]
    return Model.from_table([*walk, [[(1.0, length - 1, goal, True)]]], gamma=gamma)


def polynomial_features(positions: ArrayLike, degree: int) -> Floats:
    """A row (1, s, s**2, ..., s**degree) for each position s."""
    return np.asarray(np.vander(np.asarray(positions, float), degree + 1, increasing=True), float)


def least_squares(features: Floats, targets: ArrayLike) -> Floats:
    """Where ever smaller steps of descent from zero lead: of the best weights, the shortest."""
    return np.asarray(np.linalg.lstsq(features, np.asarray(targets, float))[0], float)


class Linear(Learner):
    """Learns weights, in `q`, for `parameters["features"]` of shape (states, actions, features)."""

    def start(self) -> None:
        super().start()
        self.q = np.array(self.q, float).ravel()

    def row(self, state: int) -> Row:
        row: Row = (self.parameters["features"][state] @ self.q).tolist()
        return row

    def learn(self, step: Step, reward: float, next_value: float, gamma: float) -> None:
        """The estimate should change as a table's entry would. Each weight takes its share."""
        features = self.parameters["features"][step.state, step.action]
        moved = self.new_value(float(self.q @ features), reward, next_value, step.alpha, gamma)
        self.q = sgd_step(self.q, features, moved, 1.0)

    def values(self) -> Floats:
        """The weights, as a table of one row."""
        return np.asarray(self.q[None])


class ApproximateQ(Linear, QLearning):
    formula = "w + alpha * (r + gamma * max Q(s', a') - Q(s, a)) * x"


class GradientMonteCarlo(Linear, MonteCarlo):
    formula = "w + alpha * (G - V(s)) * x"


def gradient_monte_carlo(
    model: Model,
    policy: Policy,
    features: Floats,
    rng: random.Random,
    *,
    episodes: int,
    alpha: float,
    gamma: float | None = None,
) -> Floats:
    """Learn v(s, w) = w @ features[s] for a policy whose episodes end."""
    world, gamma = Sampler(model, rng.random), discount(model, gamma)
    choices = [Lottery(row, rng.random) for row in action_probabilities(model, policy).tolist()]
    weights = np.zeros(features.shape[1])
    for _ in range(episodes):
        state, terminated, states, rewards = world.reset(), False, [], []
        while not terminated:
            states.append(state)
            state, reward, terminated = world.step(state, choices[state].draw())
            rewards.append(reward)
        for state, target in zip(states, discounted_returns(rewards, gamma), strict=True):
            weights = sgd_step(weights, features[state], target, alpha)
    return weights


def approximate_q_learning(
    model: Model,
    features: Floats,
    rng: random.Random,
    *,
    episodes: int,
    alpha: float,
    gamma: float | None = None,
    epsilon: float = 0.1,
    max_steps: int | None = None,
) -> Floats:
    """Learn q(s, a, w) = w @ features[s, a] in a world that allows every action everywhere."""
    if not model.allowed.all():
        raise ValueError("every state must offer every action")
    world, gamma = Sampler(model, rng.random), discount(model, gamma)
    weights, budget = np.zeros(features.shape[2]), Budget(episodes, None, max_steps)
    for _, limit in budget:
        state, total, length, terminated = world.reset(), 0.0, 0, False
        while not terminated and length < limit:
            action = _epsilon_greedy(features[state] @ weights, epsilon, rng)
            next_state, reward, terminated = world.step(state, action)
            future = 0.0 if terminated else max(features[next_state] @ weights)
            td_target = reward + gamma * future
            weights = sgd_step(weights, features[state, action], td_target, alpha)
            state, total, length = next_state, total + reward, length + 1
        budget.record(total, length)
    return weights


def greedy_choices(q: Floats) -> Floats:
    """The policy that takes each row's best action, and any of them where several are tied."""
    best = q >= q.max(axis=-1, keepdims=True) - 1e-9
    return np.asarray(best / best.sum(axis=-1, keepdims=True))


def _epsilon_greedy(q: Floats, epsilon: float, rng: random.Random) -> int:
    actions = np.arange(len(q)) if rng.random() < epsilon else np.flatnonzero(q == q.max())
    return int(actions[int(rng.random() * len(actions))])
