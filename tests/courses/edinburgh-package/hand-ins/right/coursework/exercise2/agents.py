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
        if random.random() < self.epsilon:
            return self.action_space.sample()
        values = [self.q_table[(obs, a)] for a in range(self.n_acts)]
        return random.choice([a for a, v in enumerate(values) if v == max(values)])

    def schedule_hyperparameters(self, timestep: int, max_timestep: int):
        self.epsilon = 1.0 - min(1.0, timestep / (DECAY_FRACTION * max_timestep)) * (1 - EPSILON_END)

    @abstractmethod
    def learn(self):
        ...


class QLearningAgent(Agent):
    def __init__(self, alpha: float, **kwargs):
        super().__init__(**kwargs)
        self.alpha: float = alpha

    def learn(self, obs: int, action: int, reward: float, n_obs: int, done: bool) -> float:
        best_next = max(self.q_table[(n_obs, a)] for a in range(self.n_acts))
        target = reward + self.gamma * (1 - done) * best_next
        self.q_table[(obs, action)] += self.alpha * (target - self.q_table[(obs, action)])
        return self.q_table[(obs, action)]


class MonteCarloAgent(Agent):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.sa_counts = {}

    def learn(self, obses: List[int], actions: List[int], rewards: List[float]) -> Dict:
        updated_values = {}
        G = 0
        for pair, reward in reversed(list(zip(zip(obses, actions), rewards))):
            G = self.gamma * G + reward
            updated_values[pair] = G  # the first visit overwrites the later ones
        for pair, G in updated_values.items():
            self.sa_counts[pair] = self.sa_counts.get(pair, 0) + 1
            self.q_table[pair] += (G - self.q_table[pair]) / self.sa_counts[pair]
        return updated_values
