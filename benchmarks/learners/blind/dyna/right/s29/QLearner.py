import random as rand

import numpy as np


class QLearner:
    def __init__(self, num_states=100, num_actions=4, alpha=0.2, gamma=0.9, rar=0.5, dyna=0, verbose=False):
        self.num_actions = num_actions
        self.alpha = alpha
        self.gamma = gamma
        self.rar = rar
        self.dyna = dyna
        self.verbose = verbose
        self.Q = np.zeros((num_states, num_actions))
        self.model = {}
        self.s = 0
        self.a = 0

    def querysetstate(self, s):
        self.s = s
        if rand.random() < self.rar:
            self.a = rand.randint(0, self.num_actions - 1)
        else:
            self.a = int(np.argmax(self.Q[s]))
        return self.a

    def bellman(self, s, a, s_prime, r):
        self.Q[s, a] = (1 - self.alpha) * self.Q[s, a] + self.alpha * (r + self.gamma * self.Q[s_prime].max())

    def query(self, s_prime, r):
        self.bellman(self.s, self.a, s_prime, r)
        self.model[(self.s, self.a)] = (s_prime, r)
        # hallucinate
        for _ in range(self.dyna):
            ds, da = rand.choice(list(self.model))
            ds_prime, dr = self.model[(ds, da)]
            self.bellman(ds, da, ds_prime, dr)
        action = self.querysetstate(s_prime)
        if self.verbose:
            print(f"s = {s_prime}, a = {action}, r={r}")
        return action
