"""Correct, but it works out the policy for the whole maze again every few steps."""

import numpy as np

STEPS = 50_000


def learn_policy(env):
    width, height = (space.n for space in env.observation_space.spaces)
    q = np.zeros((width, height, 4))
    x, y, _ = env.reset()
    for step in range(STEPS):
        if step % 7 == 0:
            policy = {(s.x, s.y): np.argmax(q[s.x, s.y]) for s in env.get_all_states()}
        action = np.random.randint(4) if np.random.rand() < 0.3 else policy[x, y]
        (new_x, new_y, _), reward, done, _ = env.step(action)
        alpha = 0.5 * 0.01 ** (step / STEPS)
        q[x, y, action] += alpha * (reward + 0.99 * np.max(q[new_x, new_y]) - q[x, y, action])
        x, y = env.reset()[:2] if done else (new_x, new_y)
    return policy
