"""Example: right, with one loop and a defaultdict."""

from collections import defaultdict


def evaluate(env, policy, episodes, alpha, gamma):
    values = defaultdict(float)
    state, _ = env.reset()
    while episodes:
        following, reward, terminated, truncated, _ = env.step(policy(state))
        values[state] = (1 - alpha) * values[state] + alpha * (reward + gamma * values[following])
        state = following
        if terminated or truncated:
            episodes -= 1
            state, _ = env.reset()
    return values
