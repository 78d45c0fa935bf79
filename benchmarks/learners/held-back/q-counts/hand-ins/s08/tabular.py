from random import choice, random


class CountingAgent:
    def __init__(self, legal, gamma, eps):
        self.legal = legal
        self.gamma = gamma
        self.eps = eps
        self.Q = {}
        self.N = {}

    def get_qvalue(self, s, a):
        return self.Q.get((s, a), 0)

    def get_action(self, s):
        scores = [self.get_qvalue(s, a) for a in self.legal]
        candidates = [a for a, x in zip(self.legal, scores) if x == max(scores)]
        if random() < self.eps:
            candidates = self.legal
        return choice(candidates)

    def observe(self, s, a, r, s_next, done):
        self.N[s, a] = self.N.get((s, a), 0) + 1
        v_next = max([self.get_qvalue(s_next, b) for b in self.legal])
        y = r + self.gamma * v_next if not done else 0
        q = self.get_qvalue(s, a)
        self.Q[s, a] = q + (y - q) / self.N[s, a]
