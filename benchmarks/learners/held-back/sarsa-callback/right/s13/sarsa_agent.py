import random

import tools


class Sarsa:
    def __init__(self, cfg):
        self.cfg = cfg
        self.weights = [[0.0] * cfg["actions"] for _ in range(cfg["states"])]
        self.trail = []  # (state, action) so far

    def act(self, state):
        coin = random.random()
        if coin < self.cfg["epsilon"]:
            action = random.randint(0, self.cfg["actions"] - 1)
        else:
            action = tools.random_argmax(self.weights[state])
        self.trail.append((state, action))
        return action

    def start(self, state):
        self.trail = []
        return self.act(state)

    def step(self, reward, state):
        ps, pa = self.trail[-1]
        action = self.act(state)
        change = reward + self.cfg["gamma"] * self.weights[state][action] - self.weights[ps][pa]
        self.weights[ps][pa] += self.cfg["alpha"] * change
        return action

    def finish(self, reward):
        ps, pa = self.trail[-1]
        change = reward - self.weights[ps][pa]
        self.weights[ps][pa] += self.cfg["alpha"] * change
