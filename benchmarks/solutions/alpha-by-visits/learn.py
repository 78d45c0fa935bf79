import gymnasium as gym
import numpy as np
from collections import Counter, defaultdict

class Learner:
    GAMMA = 0.9
    def __init__(self, actions):
        self.actions = actions
        self.values = defaultdict(float)
        self.n = Counter()
    def best_value_and_action(self, state):
        return max((self.values[state, a], a) for a in self.actions)
    def choose_action(self, state, eps):
        if np.random.rand() < eps:
            return np.random.choice(self.actions)
        return self.best_value_and_action(state)[1]
    def value_update(self, s, a, r, next_s):
        self.n[s, a] += 1
        best, _ = self.best_value_and_action(next_s)
        self.values[s, a] += (r + self.GAMMA * best - self.values[s, a]) / self.n[s, a] ** 0.6

def train(env, episodes=2000, eps=0.2):
    agent = Learner(list(range(env.action_space.n)))
    for _ in range(episodes):
        s, _ = env.reset()
        while True:
            a = agent.choose_action(s, eps)
            s2, r, term, trunc, _ = env.step(a)
            agent.value_update(s, a, r, s2)
            s = s2
            if term or trunc:
                break
    return agent
