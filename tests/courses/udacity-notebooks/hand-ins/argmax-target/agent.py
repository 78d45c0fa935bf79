import random
import numpy as np
from collections import defaultdict

class Agent:

    def __init__(self, nA=6):
        self.nA = nA
        self.Q = defaultdict(lambda: np.zeros(self.nA))
        self.alpha = 0.1
        self.gamma = 0.9
        self.epsilon = 0.05

    def select_action(self, state):
        if random.uniform(0, 1) < self.epsilon:
            return random.randrange(self.nA)
        return np.argmax(self.Q[state])

    def step(self, state, action, reward, next_state, done):
        best = np.argmax(self.Q[next_state])
        self.Q[state][action] += self.alpha * (reward + self.gamma * best - self.Q[state][action])
