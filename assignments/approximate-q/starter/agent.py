"""Approximate Q-learning with linear features. See task.md."""

import numpy as np


def learn(env, features, episodes, alpha, gamma, epsilon):
    """Return the weights w of q(s, a) = w @ features(s, a)."""
    weights = np.zeros(len(features(0, 0)))
    for _ in range(episodes):
        _state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = env.action_space.sample()  # Your code: choose epsilon-greedily instead.
            _next_state, _reward, terminated, truncated, _ = env.step(action)
            # Your code: move the weights, then go on from the next state.
    return weights
