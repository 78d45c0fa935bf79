import random
import numpy as np
from collections import defaultdict

class Agent:

    def __init__(self, nA=6):
        self.nA = nA
        self.Q = defaultdict(lambda: np.zeros(self.nA))
        self.eps = 1.0

    def select_action(self, state):
        self.eps = max(0.01, self.eps * 0.999)
        return self.Q[state].argmax() if np.random.rand() > self.eps else np.random.randint(self.nA)

    def step(self, state, action, reward, next_state, done):
        self.Q[state][action] += 0.1 * (reward + 0.9 * self.Q[next_state].max() - self.Q[state][action])
