import random

import numpy as np


class Trainer:
    def __init__(self, env, gamma, epsilon, alpha):
        self.env = env
        self.params = {"gamma": gamma, "epsilon": epsilon, "alpha": alpha}
        self.qmat = np.zeros((env.observation_space.n, env.action_space.n))

    def decide(self, cell):
        if random.random() <= self.params["epsilon"]:
            return self.env.action_space.sample()
        return int(np.argmax(self.qmat[cell]))

    def play(self):
        cell, _ = self.env.reset()
        for _ in range(100000):
            move = self.decide(cell)
            landed, points, end, cut, _ = self.env.step(move)
            goal = points + self.params["gamma"] * np.amax(self.qmat[landed])
            self.qmat[cell][move] += self.params["alpha"] * (goal - self.qmat[cell][move])
            cell = landed
            if end or cut:
                break


def learn_q(episodes, env, gamma, epsilon, alpha):
    trainer = Trainer(env, gamma, epsilon, alpha)
    for _ in range(episodes):
        trainer.play()
    return trainer.qmat
