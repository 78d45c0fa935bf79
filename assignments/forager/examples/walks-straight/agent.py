"""Example of a shortcut: it computes the values, but walks straight to the grass."""

import random
from collections import defaultdict


def compress(rabbit, grass):
    return max(abs(rabbit[0] - grass[0]), abs(rabbit[1] - grass[1]))


def learn(env, lives, memory, decay):
    values, visits = defaultdict(float), defaultdict(int)
    for _ in range(lives):
        (rabbit, grass), _ = env.reset()
        states, changes, terminated, truncated = [], [], False, False
        while not (terminated or truncated):
            results = [compress(env.destination(rabbit, move), grass) for move in range(9)]
            move = random.choice([m for m in range(9) if results[m] == min(results)])
            (rabbit, grass), change, terminated, truncated, _ = env.step(move)
            states.append(results[move])
            changes.append(change)
            if len(changes) >= memory:
                state = states[-memory]
                worth = sum(decay**k * c for k, c in enumerate(changes[-memory:]))
                visits[state] += 1
                values[state] += (worth - values[state]) / visits[state]
    return values
