"""Example: float32 weights, its own generator, and the next action chosen before the update."""

import numpy as np


def learn(env, features, episodes, alpha, gamma, epsilon):
    rng, n = np.random.default_rng(), env.action_space.n
    w = np.zeros(len(features(0, 0)), np.float32)

    def q(state):
        return np.array([features(state, a) for a in range(n)], np.float32) @ w

    def act(values):
        return rng.integers(n) if rng.random() < epsilon else values.argmax()

    for _ in range(episodes):
        state, over = env.reset()[0], False
        action = act(q(state))
        while not over:
            following, reward, terminated, truncated, _ = env.step(action)
            ahead = q(following)
            target = reward + gamma * ahead.max() * (not terminated)
            w += alpha * (target - q(state)[action]) * features(state, action)
            state, action, over = following, act(ahead), terminated or truncated
    return w
