import numpy as np


class EVSarsaAgent:
    def __init__(self, alpha, epsilon, discount, legal):
        self.alpha = alpha
        self.epsilon = epsilon
        self.discount = discount
        self.legal = legal
        self.memory = {}

    def get_qvalue(self, state, action):
        return self.memory.get((state, action), 0.0)

    def best_action(self, state):
        names = self.legal(state)
        return names[int(np.argmax([self.get_qvalue(state, n) for n in names]))]

    def get_action(self, state):
        names = self.legal(state)
        if np.random.rand() < self.epsilon:
            return names[np.random.randint(len(names))]
        return self.best_action(state)

    def update(self, state, action, reward, next_state):
        names = self.legal(next_state)
        v = 0.0
        for n in names:
            p = self.epsilon / len(names)
            if n == self.best_action(next_state):
                p += 1 - self.epsilon
            v += p * self.get_qvalue(next_state, n)
        q = self.get_qvalue(state, action)
        q += self.alpha * (reward + self.discount * v - q)
        self.memory[state, action] = q
        return q
