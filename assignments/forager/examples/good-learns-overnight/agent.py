"""Example: numpy, totals and counts, and values that change only between lives."""

import numpy as np


def compress(rabbit, grass):
    return np.abs(np.subtract(rabbit, grass)).max()


def learn(env, lives, memory, decay):
    rng = np.random.default_rng()
    totals, counts, values = np.zeros((3, env.size), np.float32)
    for _ in range(lives):
        (rabbit, grass), _ = env.reset()
        diary, over = [], False
        while not over:
            results = [compress(env.destination(rabbit, move), grass) for move in range(9)]
            move = rng.choice(np.flatnonzero(values[results] > values[results].max() - 1e-5))
            (rabbit, grass), change, starved, old, _ = env.step(move)
            diary.append((results[move], change))
            over = starved or old
        states, changes = zip(*diary, strict=True)
        worths = np.correlate(changes, decay ** np.arange(memory))
        totals += np.bincount(states[: len(worths)], worths, env.size)
        counts += np.bincount(states[: len(worths)], minlength=env.size)
        values = totals / np.maximum(counts, 1)
    return values
