"""Partly right: learns the way, but never uses it."""

import random

import numpy as np


def learn(env, budget, gamma):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    alphas = []
    state, _ = env.reset()
    for step in range(budget):
        epsilon = 1.0
        explores = random.random() < epsilon
        action = env.action_space.sample() if explores else int(q[state].argmax())
        next_state, reward, terminated, truncated, _ = env.step(action)

        alpha = 0.6 - 0.58 * step / budget
        td_target = reward if terminated else reward + gamma * q[next_state].max()
        q[state, action] += alpha * (td_target - q[state, action])
        alphas.append(alpha)
        state = env.reset()[0] if terminated or truncated else next_state
    return q, alphas
