from __future__ import annotations

from collections import defaultdict

import numpy as np


class QLearningAgent:
    def __init__(self, n_states: int, n_actions: int, learning_rate: float,
                 discount_factor: float, epsilon: float):
        """Initialize an agent with an empty dictionary of state-action values."""
        self.n_actions = n_actions
        self.q_values = defaultdict(lambda: np.zeros(n_actions))
        self.lr = learning_rate
        self.discount_factor = discount_factor
        self.epsilon = epsilon

    def get_action(self, obs: int) -> int:
        # with probability epsilon return a random action to explore the environment
        if np.random.random() < self.epsilon:
            return int(np.random.randint(self.n_actions))
        return int(np.argmax(self.q_values[obs]))

    def update(self, obs: int, action: int, reward: float, next_obs: int, terminated: bool):
        """Updates the Q-value of an action."""
        future_q_value = (not terminated) * np.max(self.q_values[next_obs])
        target = reward + self.discount_factor * future_q_value
        temporal_difference = target - self.q_values[obs][action]
        self.q_values[obs][action] += self.lr * temporal_difference

    def get_q(self, obs: int, action: int) -> float:
        return self.q_values[obs][action]
