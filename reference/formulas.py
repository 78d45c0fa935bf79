"""The formulas of learning from experience. The training loops and the learners both call them."""

import math
from collections.abc import Sequence

import numpy as np

from reference.model import Floats

FORBIDDEN = -math.inf
"""The value of an action that its state does not offer."""


def td_update(old: float, reward: float, next_value: float, alpha: float, gamma: float) -> float:
    """An estimate after one step towards its target. After termination, `next_value` is 0."""
    td_target = reward + gamma * next_value
    return old + alpha * (td_target - old)


def mean_value(row: Sequence[float]) -> float:
    """What a state is worth to an agent that takes any of its actions at random."""
    offered = [value for value in row if value != FORBIDDEN]
    return sum(offered) / len(offered)


def epsilon_greedy_value(row: Sequence[float], epsilon: float) -> float:
    """What a state is worth to an epsilon-greedy agent, given its action values."""
    return (1 - epsilon) * max(row) + epsilon * mean_value(row)


def discounted_returns(rewards: Sequence[float], gamma: float) -> list[float]:
    """For each step of an episode, its reward plus the discounted ones that follow."""
    returns, following = [], 0.0
    for reward in reversed(rewards):
        following = reward + gamma * following
        returns.append(following)
    return returns[::-1]


def sgd_step(weights: Floats, features: Floats, target: float, alpha: float) -> Floats:
    """The weights after one step down the gradient of (target - estimate)**2 / 2."""
    diff = target - weights @ features
    return np.asarray(weights + alpha * diff * features)
