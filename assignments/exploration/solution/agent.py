"""Q-learning that explores first, then exploits until its table settles."""

import random

import numpy as np

EXPLORING = 0.75  # The share of the budget over which epsilon falls.
WINDOW = 300  # Steps between two looks at the table.
SETTLED = 0.01  # A table whose values moved less than this in a window has settled.


def learn(env, budget, gamma):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    tries = np.zeros_like(q)
    alphas, earlier = [], q.max(axis=1)
    state, _ = env.reset()
    for step in range(budget):
        progress = step / budget
        epsilon = max(0.05, 1 - (progress / EXPLORING) ** 2)
        explores = random.random() < epsilon
        action = env.action_space.sample() if explores else int(q[state].argmax())
        next_state, reward, terminated, truncated, _ = env.step(action)

        tries[state, action] += 1
        alpha = 10 / (9 + tries[state, action])
        td_target = reward if terminated else reward + gamma * q[next_state].max()
        q[state, action] += alpha * (td_target - q[state, action])
        alphas.append(alpha)
        state = env.reset()[0] if terminated or truncated else next_state

        if step % WINDOW == 0:
            values = q.max(axis=1)
            # A greedy learner settles too, so calm means nothing until exploring is over.
            if progress > EXPLORING and np.abs(values - earlier).max() < SETTLED:
                break
            earlier = values
    return q, alphas
