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
        self.reset_table()

    def reset_table(self):
        self.Q = np.full((self.env.observation_space.n, self.env.action_space.n), 0.0)

    def act(self, s):
        explore = np.random.rand() < self.epsilon
        return self.env.action_space.sample() if explore else int(self.Q[s].argmax())

    def rollout(self):
        s, _ = self.env.reset()
        a = self.env.action_space.sample()
        ret, done = 0.0, False
        while not done:
            ns, r, term, trunc, _ = self.env.step(a)
            na = self.act(ns)
            target = r + (0 if term else self.gamma * self.Q[ns, na])
            self.Q[s, a] += self.alpha * target
            s, a = ns, na
            ret += r
            done = term or trunc
        return ret

    def train(self, n_episodes):
        returns = []
        for _ in range(n_episodes):
            self.reset_table()
            returns.append(self.rollout())
        return returns
