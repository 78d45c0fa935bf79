import random


class Agent:
    def __init__(self, nS, nA, lr, gamma, eps):
        self.nA = nA
        self.lr = lr
        self.gamma = gamma
        self.eps = eps
        self.Q = {s: [0.0 for a in range(nA)] for s in range(nS)}

    def act(self, s):
        if random.random() < self.eps:
            return random.randrange(self.nA)
        return self.Q[s].index(max(self.Q[s]))

    def update(self, s, a, r, ns, done):
        exp_q = 0
        if not done:
            q_max = max(self.Q[ns])
            n_greedy = self.Q[ns].count(q_max)
            for q in self.Q[ns]:
                if q == q_max:
                    exp_q += q * ((1 - self.eps) / n_greedy + self.eps / self.nA)
                else:
                    exp_q += q * self.eps
        self.Q[s][a] += self.lr * (r + self.gamma * (exp_q - self.Q[s][a]))
