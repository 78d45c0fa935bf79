"""Example: no discount."""

import numpy as np


def choose(row, epsilon, rng):
    """Epsilon-greedy. The random move may be the greedy one."""
    if rng.random() < epsilon:
        return int(rng.integers(len(row)))
    return int(np.argmax(row))


def learn(env, episodes, alpha, gamma, epsilon):
    rng = np.random.default_rng()
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = choose(q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            td_target = reward if terminated else reward + q[next_state].max()
            q[state, action] += alpha * (td_target - q[state, action])
            state = next_state
    return q
