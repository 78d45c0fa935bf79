"""Approximate Q-learning with linear features."""

import random

import numpy as np


def learn(env, features, episodes, alpha, gamma, epsilon):
    states, actions = range(env.observation_space.n), range(env.action_space.n)
    table = np.array([[features(state, action) for action in actions] for state in states])
    weights = np.zeros(table.shape[2])
    for _ in range(episodes):
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            q = table[state] @ weights
            action = choose(q, epsilon)
            next_state, reward, terminated, truncated, _ = env.step(action)
            future = 0.0 if terminated else (table[next_state] @ weights).max()
            diff = reward + gamma * future - q[action]
            weights += alpha * diff * table[state, action]
            state = next_state
    return weights


def choose(q, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(q))
    return random.choice(np.flatnonzero(q == q.max()).tolist())
