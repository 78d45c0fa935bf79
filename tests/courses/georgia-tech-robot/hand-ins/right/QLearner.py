import random as rand
import numpy as np


class QLearner(object):
    def __init__(self, num_states=100, num_actions=4, alpha=0.2, gamma=0.9, rar=0.5, radr=0.99, dyna=0, verbose=False):
        self.verbose = verbose
        self.num_states, self.num_actions = num_states, num_actions
        self.alpha, self.gamma, self.rar, self.radr, self.dyna = alpha, gamma, rar, radr, dyna
        self.s = 0
        self.a = 0
        self.Q = np.zeros((num_states, num_actions))
        self.Tc = np.zeros((num_states, num_actions, num_states))
        self.R = np.zeros((num_states, num_actions))
        self.seen = []

    def querysetstate(self, s):
        """Sets the state, and returns an action, without learning."""
        self.s = s
        if rand.random() < self.rar:
            self.a = rand.randint(0, self.num_actions - 1)
        else:
            self.a = int(np.argmax(self.Q[s]))
        return self.a

    def query(self, s_prime, r):
        """Learns from the last step, and returns the next action."""
        self._update(self.s, self.a, s_prime, r)
        if self.dyna > 0:
            self.Tc[self.s, self.a, s_prime] += 1
            self.R[self.s, self.a] = (1 - self.alpha) * self.R[self.s, self.a] + self.alpha * r
            self.seen.append((self.s, self.a))
            for s, a in rand.choices(self.seen, k=self.dyna):
                self._update(s, a, self.Tc[s, a].argmax(), self.R[s, a])
        action = self.querysetstate(s_prime)
        self.rar *= self.radr
        return action

    def _update(self, s, a, s_prime, r):
        self.Q[s, a] = (1 - self.alpha) * self.Q[s, a] + self.alpha * (r + self.gamma * self.Q[s_prime].max())


if __name__ == "__main__":
    print("Run testqlearner.py instead.")
