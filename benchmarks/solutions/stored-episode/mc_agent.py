import numpy as np
from collections import defaultdict

class MonteCarloAgent:
    def __init__(self, n_actions, gamma=1.0, epsilon=0.1):
        self.n_actions, self.gamma, self.epsilon = n_actions, gamma, epsilon
        self.Q = defaultdict(lambda: np.zeros(n_actions))
        self.N = defaultdict(lambda: np.zeros(n_actions))
        self.memory = []
    def get_action(self, state):
        if np.random.rand() < self.epsilon:
            return np.random.randint(self.n_actions)
        return int(np.argmax(self.Q[state]))
    def add(self, state, action, reward):
        self.memory.append((state, action, reward))
    def update(self):
        G = 0
        for s, a, r in reversed(self.memory):
            G = self.gamma * G + r
            self.N[s][a] += 1
            self.Q[s][a] += (G - self.Q[s][a]) / self.N[s][a]
        self.memory.clear()
