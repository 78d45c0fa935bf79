import numpy as np


class DoubleQ:
    def __init__(self, nS, nA, alpha, gamma, epsilon):
        self.q = np.zeros((2, nS, nA))
        self.nA = nA
        self.alpha = alpha
        self.gamma = gamma
        self.epsilon = epsilon

    def select_action(self, state):
        if np.random.rand() < self.epsilon:
            return np.random.randint(self.nA)
        return self.q[:, state].sum(axis=0).argmax()

    def step(self, state, action, reward, next_state, done):
        i = np.random.randint(2)
        j = 1 - i
        pick = self.q[i, next_state].argmax()
        target = reward + (not done) * self.gamma * self.q[j, next_state, pick]
        self.q[i, state, action] += self.alpha * (target - self.q[i, state, action])

    def tables(self):
        return self.q[0], self.q[1]
