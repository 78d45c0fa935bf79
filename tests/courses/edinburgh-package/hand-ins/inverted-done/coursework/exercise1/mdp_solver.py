from typing import Tuple
import numpy as np

from coursework.exercise1.mdp import MDP


class ValueIteration:
    def __init__(self, mdp: MDP, gamma: float):
        self.mdp, self.gamma = mdp, gamma
        self.state_dim, self.action_dim = len(mdp.states), len(mdp.actions)

    def _calc_value_func(self, theta: float) -> np.ndarray:
        V = np.zeros(self.state_dim)
        expected_reward = np.einsum("ijk,ijk->ij", self.mdp.P, self.mdp.R)
        for _ in range(10000):
            previous = V.copy()
            V[:] = np.amax(expected_reward + self.gamma * self.mdp.P.dot(previous), 1)
            if max(abs(V - previous)) < theta:
                break
        return V

    def _calc_policy(self, V: np.ndarray) -> np.ndarray:
        policy = np.zeros([self.state_dim, self.action_dim])
        Q = np.einsum("ijk,ijk->ij", self.mdp.P, self.mdp.R + self.gamma * V[None, None, :])
        policy[Q == Q.max(1, keepdims=True)] = 1
        policy /= policy.sum(1, keepdims=True)
        return policy

    def solve(self, theta: float = 1e-6) -> Tuple[np.ndarray, np.ndarray]:
        V = self._calc_value_func(theta)
        return self._calc_policy(V), V
