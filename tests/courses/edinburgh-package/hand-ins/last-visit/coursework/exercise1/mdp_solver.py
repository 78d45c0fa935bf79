from typing import Tuple
import numpy as np

from coursework.exercise1.mdp import MDP


class ValueIteration:
    def __init__(self, mdp: MDP, gamma: float):
        self.mdp, self.gamma = mdp, gamma
        self.state_dim, self.action_dim = len(mdp.states), len(mdp.actions)

    def _calc_value_func(self, theta: float) -> np.ndarray:
        V = np.zeros(self.state_dim)
        delta = theta
        while delta >= theta:
            delta = 0
            for s in range(self.state_dim):
                v = V[s]
                V[s] = np.max(np.sum(self.mdp.P[s] * (self.mdp.R[s] + self.gamma * V), axis=1))
                delta = max(delta, abs(v - V[s]))
        return V

    def _calc_policy(self, V: np.ndarray) -> np.ndarray:
        policy = np.zeros([self.state_dim, self.action_dim])
        for s in range(self.state_dim):
            q = [self.mdp.P[s, a] @ (self.mdp.R[s, a] + self.gamma * V) for a in range(self.action_dim)]
            policy[s, np.argmax(q)] = 1
        return policy

    def solve(self, theta: float = 1e-6) -> Tuple[np.ndarray, np.ndarray]:
        V = self._calc_value_func(theta)
        return self._calc_policy(V), V
