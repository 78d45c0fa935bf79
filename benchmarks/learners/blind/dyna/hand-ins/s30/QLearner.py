import random

import numpy as np


class QLearner:
    def __init__(self, num_states, num_actions, alpha, gamma, rar, dyna):
        self.Q = np.zeros((num_states, num_actions))
        self.nA = num_actions
        self.lr = alpha
        self.df = gamma
        self.rar = rar
        self.dyna = dyna
        self.memory = []

    def querysetstate(self, s):
        self.state = s
        self.action = random.randrange(self.nA) if random.random() < self.rar else self.Q[s].argmax()
        return self.action

    def query(self, s_prime, r):
        experience = (self.state, self.action, s_prime, r)
        if experience not in self.memory:
            self.memory.append(experience)
        batch = [experience]
        for _ in range(self.dyna):
            idx = random.randint(0, len(self.memory))
            batch.append(self.memory[idx])
        for x, u, y, rew in batch:
            self.Q[x, u] += self.lr * (rew + self.df * np.max(self.Q[y]) - self.Q[x, u])

        if random.random() < self.rar:
            action = random.randrange(self.nA)
        else:
            action = self.Q[self.state].argmax()
        self.state, self.action = s_prime, action
        return action
