import random
from collections import defaultdict


class Learner:
    def __init__(self, n_actions, lam, alpha, gamma, epsilon):
        self.actions = range(n_actions)
        self.lam, self.alpha, self.gamma, self.epsilon = lam, alpha, gamma, epsilon
        self.q = defaultdict(float)
        self.z = {}

    def choose(self, s):
        if random.random() < self.epsilon:
            return random.choice(self.actions)
        return max(self.actions, key=lambda a: self.q[(s, a)])

    def learn(self, pair, reward, next_pair, ended):
        error = reward - self.q[pair]
        if not ended:
            error += self.gamma * self.q[next_pair]
        self.z[pair] = 1.0  # replacing traces
        for key in self.z:
            self.q[key] += self.alpha * error * self.z[key]
            self.z[key] *= self.lam


def sarsa_lambda(env, num_episodes, lam, alpha, gamma, epsilon):
    me = Learner(env.action_space.n, lam, gamma, alpha, epsilon)
    for _ in range(num_episodes):
        me.z.clear()
        s = env.reset()[0]
        a = me.choose(s)
        while True:
            s2, r, ended, cut, _ = env.step(a)
            a2 = me.choose(s2)
            me.learn((s, a), r, (s2, a2), ended)
            if ended or cut:
                break
            s, a = s2, a2
    return dict(me.q)
