from typing import Tuple
import numpy as np

from coursework.exercise1.mdp import MDP


class ValueIteration:
    def __init__(self, mdp: MDP, gamma: float):
        self.mdp, self.gamma = mdp, gamma
        self.state_dim, self.action_dim = len(mdp.states), len(mdp.actions)

    def _calc_value_func(self, theta: float) -> np.ndarray:
        V = np.zeros(self.state_dim)
        while True:
            new_V = (self.mdp.P * (self.mdp.R + self.gamma * V)).sum(axis=2).max(axis=1)
            delta, V = np.abs(new_V - V).max(), new_V
            if delta < theta:
                break
        return V

    def _calc_policy(self, V: np.ndarray) -> np.ndarray:
        policy = np.zeros([self.state_dim, self.action_dim])
        best = (self.mdp.P * (self.mdp.R + self.gamma * V)).sum(axis=2).argmax(axis=1)
        policy[np.arange(self.state_dim), best] = 1.0
        return policy

    def solve(self, theta: float = 1e-6) -> Tuple[np.ndarray, np.ndarray]:
        V = self._calc_value_func(theta)
        return self._calc_policy(V), V
