from collections import defaultdict

import numpy as np


class QLearningAgent:
    def __init__(self, actions, learning_rate: float, discount_factor: float, epsilon: float):
        """Start with an empty dictionary of state-action values."""
        self.n = len(actions)
        self.q_values = defaultdict(lambda: np.zeros(self.n))
        self.lr = learning_rate
        self.discount_factor = discount_factor
        self.epsilon = epsilon
        self.training_error = []

    def get_q(self, obs, action) -> float:
        return self.q_values[obs][action]

    def choose_action(self, obs: tuple[int, int]) -> int:
        # with probability epsilon return a random action
        if np.random.random() < self.epsilon:
            return int(np.random.randint(self.n))
        return int(np.argmax(self.q_values[obs]))

    def learn(self, obs, action: int, reward: float, next_obs, terminated: bool):
        future_q_value = terminated * np.max(self.q_values[next_obs])
        temporal_difference = (
            reward + self.discount_factor * future_q_value - self.q_values[obs][action]
        )
        self.q_values[obs][action] = (
            self.q_values[obs][action] + self.lr * temporal_difference
        )
        self.training_error.append(temporal_difference)
