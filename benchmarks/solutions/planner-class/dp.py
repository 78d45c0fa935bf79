import numpy as np
import gymnasium as gym

class DynamicProgramming:
    def __init__(self, env, gamma=0.95, theta=1e-8):
        self.P = env.unwrapped.P
        self.n_s, self.n_a = env.observation_space.n, env.action_space.n
        self.gamma, self.theta = gamma, theta
        self.V = np.zeros(self.n_s)
        self.pi = np.ones((self.n_s, self.n_a)) / self.n_a
    def lookahead(self, s):
        return np.array([sum(p * (r + self.gamma * self.V[n]) for p, n, r, _ in self.P[s][a]) for a in range(self.n_a)])
    def policy_evaluation(self):
        while True:
            old = self.V.copy()
            for s in range(self.n_s):
                self.V[s] = self.pi[s] @ self.lookahead(s)
            if np.abs(old - self.V).max() < self.theta:
                break
    def policy_improvement(self):
        old = self.pi.copy()
        for s in range(self.n_s):
            self.pi[s] = np.eye(self.n_a)[np.round(self.lookahead(s), 6).argmax()]
        return (old == self.pi).all()
    def policy_iteration(self):
        while True:
            self.policy_evaluation()
            if self.policy_improvement():
                break
    def value_iteration(self):
        while True:
            old = self.V.copy()
            self.V = np.array([self.lookahead(s).max() for s in range(self.n_s)])
            if np.abs(old - self.V).max() < self.theta:
                break
        self.policy_improvement()

solver = DynamicProgramming(gym.make("FrozenLake-v1"))
