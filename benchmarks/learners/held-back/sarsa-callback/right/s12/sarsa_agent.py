import random

import numpy as np
from tools import random_argmax


class Sarsa:
    def __init__(self, config):
        self.k = config["actions"]
        self.eps = config["epsilon"]
        self.eta = config["alpha"]
        self.disc = config["gamma"]
        self.weights = np.zeros((config["states"], self.k))

    def sample(self, obs):
        return random.randrange(self.k) if random.random() < self.eps else random_argmax(self.weights[obs])

    def start(self, obs):
        self.o, self.u = obs, self.sample(obs)
        return self.u

    def step(self, reward, obs):
        u = self.sample(obs)
        w = self.weights
        w[self.o, self.u] += self.eta * (reward + self.disc * w[obs, u] - w[self.o, self.u])
        self.o, self.u = obs, u
        return u

    def finish(self, reward):
        self.weights[self.o, self.u] += self.eta * (reward - self.weights[self.o, self.u])
