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
        greedy = max(range(self.n_acts), key=lambda a: (self.q_table[(obs, a)], random.random()))
        return random.randint(0, self.n_acts - 1) if random.random() < self.epsilon else greedy

    def schedule_hyperparameters(self, timestep: int, max_timestep: int):
        self.epsilon = np.interp(timestep, [0, DECAY_FRACTION * max_timestep], [1, EPSILON_END])

    @abstractmethod
    def learn(self):
        ...


class QLearningAgent(Agent):
    def __init__(self, alpha: float, **kwargs):
        super().__init__(**kwargs)
        self.alpha: float = alpha

    def learn(self, obs: int, action: int, reward: float, n_obs: int, done: bool) -> float:
        q_old = self.q_table[(obs, action)]
        q_next = max([self.q_table[(n_obs, a)] for a in range(self.n_acts)])
        target = reward + self.gamma * done * q_next
        self.q_table[(obs, action)] = q_old + self.alpha * (target - q_old)
        return self.q_table[(obs, action)]


class MonteCarloAgent(Agent):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.sa_counts = {}

    def learn(self, obses: List[int], actions: List[int], rewards: List[float]) -> Dict:
        updated_values = {}
        pairs, ret = list(zip(obses, actions)), 0.0
        for t in reversed(range(len(pairs))):
            ret = self.gamma * ret + rewards[t]
            if pairs[t] in pairs[:t]:
                continue
            self.sa_counts.setdefault(pairs[t], []).append(ret)
            self.q_table[pairs[t]] = updated_values[pairs[t]] = np.mean(self.sa_counts[pairs[t]])
        return updated_values
