import random as rand
import numpy as np


class QLearner(object):
    def __init__(self, num_states=100, num_actions=4, alpha=0.2, gamma=0.9, rar=0.5, radr=0.99, dyna=0, verbose=False):
        self.verbose = verbose
        self.num_states, self.num_actions = num_states, num_actions
        self.alpha, self.gamma, self.rar, self.radr, self.dyna = alpha, gamma, rar, radr, dyna
        self.s = 0
        self.a = 0
        self.table = [[0.0] * num_actions for _ in range(num_states)]
        self.memory = []

    def querysetstate(self, s):
        """Sets the state, and returns an action, without learning."""
        self.s, self.a = s, self.pick(s)
        return self.a

    def query(self, s_prime, r):
        """Learns from the last step, and returns the next action."""
        self.memory.append((self.s, self.a, s_prime, r))
        batch = [self.memory[-1]] + [rand.choice(self.memory) for _ in range(self.dyna)]
        for s, a, s2, reward in batch:
            self.table[s][a] += self.alpha * (reward + self.gamma * max(self.table[s2]) - self.table[s][a])
        self.s, self.a = s_prime, self.pick(s_prime)
        rar = self.rar * self.radr
        return self.a

    def pick(self, s):
        if rand.uniform(0.0, 1.0) <= self.rar:
            return rand.randrange(self.num_actions)
        return self.table[s].index(max(self.table[s]))


if __name__ == "__main__":
    print("Run testqlearner.py instead.")
