from abc import ABC, abstractmethod
from collections import defaultdict
import random
from typing import List, Dict, DefaultDict
import numpy as np
from gymnasium.spaces import Space
from gymnasium.spaces.utils import flatdim

from ..constants import DECAY_FRACTION, EPSILON_END


class Agent(ABC):
    def __init__(self, action_space: Space, obs_space: Space, gamma: float, epsilon: float, **kwargs):
        self.action_space, self.obs_space = action_space, obs_space
        self.n_acts = flatdim(action_space)
        self.epsilon, self.gamma = epsilon, gamma
        self.q_table: DefaultDict = defaultdict(lambda: 0)

    def act(self, obs: int) -> int:
        if np.random.uniform() >= self.epsilon:
            return int(np.argmax([self.q_table[obs, a] for a in range(self.n_acts)]))
        return np.random.randint(self.n_acts)

    def schedule_hyperparameters(self, timestep: int, max_timestep: int):
        self.epsilon = max(EPSILON_END, 1 - 0.9 * timestep / (DECAY_FRACTION * max_timestep))

    @abstractmethod
    def learn(self):
        ...


class QLearningAgent(Agent):
    def __init__(self, alpha: float, **kwargs):
        super().__init__(**kwargs)
        self.alpha: float = alpha

    def learn(self, obs: int, action: int, reward: float, n_obs: int, done: bool) -> float:
        future = np.max([self.q_table[n_obs, a] for a in range(self.n_acts)])
        self.q_table[obs, action] += self.alpha * (reward + self.gamma * future - self.q_table[obs, action])
        return self.q_table[(obs, action)]


class MonteCarloAgent(Agent):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.sa_counts = {}

    def learn(self, obses: List[int], actions: List[int], rewards: List[float]) -> Dict:
        updated_values = {}
        G = 0
        for t in range(len(obses) - 1, -1, -1):
            G = rewards[t] + self.gamma * G
            key = (obses[t], actions[t])
            if key not in updated_values:
                n = self.sa_counts.get(key, 0)
                self.q_table[key] = (self.q_table[key] * n + G) / (n + 1)
                self.sa_counts[key] = n + 1
                updated_values[key] = self.q_table[key]
        return updated_values
