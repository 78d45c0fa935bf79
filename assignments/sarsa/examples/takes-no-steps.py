"""Example: returns its table untrained."""

import numpy as np


def learn(env, episodes, alpha, gamma, epsilon):
    return np.zeros((env.observation_space.n, env.action_space.n))
