"""Model-based learning. task.md has the rules."""

import numpy as np


def learn(env, steps, gamma):
    n_states, n_actions = env.observation_space.n, env.action_space.n
    probabilities = np.zeros((n_states, n_actions, n_states))
    rewards = np.zeros((n_states, n_actions, n_states))
    q = np.zeros((n_states, n_actions))

    state, _ = env.reset()
    for _ in range(steps):
        action = env.action_space.sample()
        next_state, reward, terminated, truncated, _ = env.step(action)
        # 1. Count this transition, and record its reward.
        state = env.reset()[0] if terminated or truncated else next_state

    # 2. Turn the counts into probabilities and mean rewards.

    # 3. Solve that model for q.

    return probabilities, rewards, q
