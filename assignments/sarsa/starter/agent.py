"""SARSA. Try it with: grader check sarsa agent.py"""

import numpy as np


def learn(env, episodes, alpha, gamma, epsilon):
    """Return the action values after `episodes` episodes: a row for each state."""
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(episodes):
        _state, _ = env.reset()
        done = False
        while not done:
            # Your work: choose epsilon-greedily, and learn from each step.
            action = env.action_space.sample()
            _next_state, _reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
    return q
