"""Learn a linear value function by stochastic gradient descent. See task.md."""

import numpy as np


def learn(env, features, episodes, alpha, gamma):
    """Return the weights w of v(s, w) = w @ features(s)."""
    weights = np.zeros(len(features(0)))
    for _ in range(episodes):
        state, _ = env.reset()
        steps, terminated = [], False
        while not terminated:
            next_state, reward, terminated, _, _ = env.step(0)
            steps.append((state, reward))
            state = next_state
        # Your code: for each of the steps, find its return and move the weights.
    return weights
