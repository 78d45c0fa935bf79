"""Wrong: never averages the rewards."""

import numpy as np


def learn(env, steps, gamma):
    probabilities, rewards = estimate(env, steps)
    return probabilities, rewards, solve(probabilities, rewards, gamma)


def estimate(env, steps):
    n_states, n_actions = env.observation_space.n, env.action_space.n
    counts = np.zeros((n_states, n_actions, n_states))
    reward_sums = np.zeros_like(counts)
    state, _ = env.reset()
    for _ in range(steps):
        action = env.action_space.sample()
        next_state, reward, terminated, truncated, _ = env.step(action)
        counts[state, action, next_state] += 1
        reward_sums[state, action, next_state] += reward
        state = env.reset()[0] if terminated or truncated else next_state
    tries = counts.sum(axis=2, keepdims=True)
    return counts / np.maximum(tries, 1), reward_sums


def solve(probabilities, rewards, gamma):
    values = np.zeros(len(probabilities))
    while True:
        q = (probabilities * (rewards + gamma * values)).sum(axis=2)
        previous, values = values, q.max(axis=1)
        if np.abs(values - previous).max() < 1e-6:
            return q
