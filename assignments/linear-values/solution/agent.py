"""Gradient Monte Carlo for a linear value function."""

import numpy as np


def learn(env, features, episodes, alpha, gamma):
    weights = np.zeros(len(features(0)))
    for _ in range(episodes):
        target = 0.0
        for state, reward in reversed(walk(env)):
            target = reward + gamma * target
            diff = target - weights @ features(state)
            weights += alpha * diff * features(state)
    return weights


def walk(env):
    """One episode, as (state, reward) pairs."""
    state, _ = env.reset()
    steps, terminated = [], False
    while not terminated:
        next_state, reward, terminated, _, _ = env.step(0)
        steps.append((state, reward))
        state = next_state
    return steps
