"""A rabbit that learns what each distance from the grass is worth."""

import random
from collections import deque


def compress(rabbit, grass):
    return max(abs(rabbit[0] - grass[0]), abs(rabbit[1] - grass[1]))


def learn(env, lives, memory, decay):
    values, visits = [0.0] * env.size, [0] * env.size
    for _ in range(lives):
        (rabbit, grass), _ = env.reset()
        recent, terminated, truncated = deque(maxlen=memory), False, False
        while not (terminated or truncated):
            move, result = choose(env, values, rabbit, grass)
            (rabbit, grass), change, terminated, truncated, _ = env.step(move)
            recent.append((result, change))
            if len(recent) == memory:
                visited = recent[0][0]
                worth = sum(decay**age * later for age, (_, later) in enumerate(recent))
                visits[visited] += 1
                values[visited] += (worth - values[visited]) / visits[visited]
    return values


def choose(env, values, rabbit, grass):
    """Any of the best moves, with the compressed state that it results in."""
    moves = range(env.action_space.n)
    results = [compress(env.destination(rabbit, move), grass) for move in moves]
    best = max(values[result] for result in results)
    return random.choice([pair for pair in enumerate(results) if values[pair[1]] >= best - 1e-9])
