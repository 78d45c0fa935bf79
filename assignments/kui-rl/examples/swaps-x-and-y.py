"""Learns by row and column, and forgets to turn its keys back into (x, y)."""

import random
from collections import defaultdict


def learn_policy(env):
    q = defaultdict(lambda: [0.0] * 4)
    column, row, _ = env.reset()
    for _ in range(20_000):
        values = q[row, column]
        move = values.index(max(values)) if random.random() > 0.2 else env.action_space.sample()
        (column, row, _), reward, done, _ = env.step(move)
        values[move] += 0.2 * (reward + 0.99 * max(q[row, column]) - values[move])
        if done:
            column, row, _ = env.reset()
    return {key: values.index(max(values)) for key, values in q.items()}
