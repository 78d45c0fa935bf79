"""Example: the action in its target is not the one that it takes."""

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
        action = choose(q[state], epsilon, rng)
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            next_action = choose(q[next_state], epsilon, rng)
            td_target = reward if terminated else reward + gamma * q[next_state, next_action]
            q[state, action] += alpha * (td_target - q[state, action])
            state, action = next_state, choose(q[next_state], epsilon, rng)
    return q
