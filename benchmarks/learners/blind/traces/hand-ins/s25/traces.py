import random
from collections import defaultdict


class Learner:
    def __init__(self, n_actions, alpha, gamma, lam, epsilon):
        self.moves = range(n_actions)
        self.alpha, self.gamma, self.lam, self.epsilon = alpha, gamma, lam, epsilon
        self.q = defaultdict(float)

    def pick(self, s):
        if random.random() < self.epsilon:
            return random.choice(self.moves)
        return max(self.moves, key=lambda m: self.q[s, m])

    def run_episode(self, env):
        z = {}
        s, _ = env.reset()
        a = self.pick(s)
        while True:
            sp, r, term, trunc, _ = env.step(a)
            ap = self.pick(sp)
            td = r + self.gamma * self.q[sp, ap] - self.q[s, a]
            z[s, a] = 1.0  # replacing traces
            for pair in z:
                self.q[pair] += self.alpha * td * z[pair]
                z[pair] *= self.lam
            if term or trunc:
                return
            s = sp


def sarsa_lambda(env, episodes, alpha, gamma, lam, epsilon):
    learner = Learner(env.action_space.n, alpha, gamma, lam, epsilon)
    for _ in range(episodes):
        learner.run_episode(env)
    return learner.q
