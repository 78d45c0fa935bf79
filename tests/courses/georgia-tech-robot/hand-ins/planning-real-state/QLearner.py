import random as rand
import numpy as np


class QLearner(object):
    def __init__(self, num_states=100, num_actions=4, alpha=0.2, gamma=0.9, rar=0.5, radr=0.99, dyna=0, verbose=False):
        self.verbose = verbose
        self.num_states, self.num_actions = num_states, num_actions
        self.alpha, self.gamma, self.rar, self.radr, self.dyna = alpha, gamma, rar, radr, dyna
        self.s = 0
        self.a = 0
        self.q_table = np.zeros(shape=(num_states, num_actions))
        self.model = {}

    def querysetstate(self, s):
        """Sets the state, and returns an action, without learning."""
        self.s = s
        self.a = np.random.randint(self.num_actions) if np.random.random() < self.rar else self.q_table[s].argmax()
        return self.a

    def query(self, s_prime, r):
        """Learns from the last step, and returns the next action."""
        q = self.q_table
        q[self.s, self.a] += self.alpha * (r + self.gamma * q[s_prime, np.argmax(q[s_prime])] - q[self.s, self.a])
        self.model[self.s, self.a] = (s_prime, r)
        keys = list(self.model)
        for i in np.random.randint(len(keys), size=self.dyna):
            dyna_s_prime, dyna_r = self.model[keys[i]]
            q[keys[i]] += self.alpha * (dyna_r + self.gamma * q[s_prime].max() - q[keys[i]])
        self.rar = self.rar * self.radr
        return self.querysetstate(s_prime)




if __name__ == "__main__":
    print("Run testqlearner.py instead.")
