import random
import numpy as np
from collections import defaultdict

class Agent:

    def __init__(self, nA=6):
        self.nA = nA
        self.Q = defaultdict(lambda: np.zeros(self.nA))
        self.alpha, self.gamma, self.episode = 0.1, 0.9, 1

    def select_action(self, state):
        if random.random() < 1 / self.episode:
            return np.random.choice(self.nA)
        return np.argmax(self.Q[state])

    def step(self, state, action, reward, next_state, done):
        target = reward + (0 if done else self.gamma * np.max(self.Q[next_state]))
        self.Q[state][action] += self.alpha * (target - self.Q[state][action])
        self.episode += done
