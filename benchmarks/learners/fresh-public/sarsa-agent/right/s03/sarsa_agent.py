from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class SarsaAgent:
    env: Any
    alpha: float = 0.1
    gamma: float = 0.99
    epsilon: float = 0.1

    def __post_init__(self):
        self.rng = np.random.default_rng()
        self.Q = np.zeros((self.env.observation_space.n, self.env.action_space.n))

    def act(self, s, explore=False):
        if explore and self.rng.random() < self.epsilon:
            return int(self.rng.integers(self.Q.shape[1]))
        return int(self.Q[s].argmax())

    def train(self, n_episodes):
        history = []
        for _ in range(n_episodes):
            s, _ = self.env.reset()
            a = self.act(s, explore=True)
            G = 0.0
            done = False
            while not done:
                ns, r, term, trunc, _ = self.env.step(a)
                na = self.act(ns, explore=True)
                delta = r + self.gamma * self.Q[ns, na] * (1 - term) - self.Q[s, a]
                self.Q[s, a] += self.alpha * delta
                s, a, done = ns, na, term or trunc
                G += r
            history.append(G)
        return history
