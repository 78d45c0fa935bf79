"""Exploration. This learner is greedy, and settles for the near goal. task.md has the rules."""

import random

import numpy as np


def learn(env, budget, gamma):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    alphas = []
    state, _ = env.reset()
    for _ in range(budget):
        epsilon = 0.0  # 1. How much should it explore now?
        explores = random.random() < epsilon
        action = env.action_space.sample() if explores else int(q[state].argmax())
        next_state, reward, terminated, truncated, _ = env.step(action)

        alpha = 0.5  # 2. How far should this step move the table?
        td_target = reward if terminated else reward + gamma * q[next_state].max()
        q[state, action] += alpha * (td_target - q[state, action])
        alphas.append(alpha)
        state = env.reset()[0] if terminated or truncated else next_state

        # 3. Has it learnt enough to stop?
    return q, alphas
