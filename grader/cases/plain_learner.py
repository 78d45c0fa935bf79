"""The Q-learner that vets generated mazes, laid out for speed.

It draws the same random numbers as `reference.q_learning` and ends with the same table, in less
than half the time. Hidden mazes rest on its results, so they must never change.
"""

import random
from bisect import bisect
from itertools import accumulate

import numpy as np

from reference.model import Floats, Model

_TIED = -1


def learn(
    model: Model, rng: random.Random, steps: int, alpha: float, gamma: float, epsilon: float
) -> Floats:
    """The action values after so many steps in a maze, which has one start and four actions."""
    draw, start, outcomes = rng.random, int(model.start.argmax()), _outcomes(model)
    bounds = list(accumulate(model.probability[0, 0].tolist()))[:-1]
    q = [[0.0] * 4 for _ in outcomes]
    # Each state's best action, its value, and the next best value: most steps change no order.
    leader, best, second = [_TIED] * len(q), [0.0] * len(q), [0.0] * len(q)
    state = start
    draw()  # The reference spends a number on each reset.
    for _ in range(steps):
        row = q[state]
        if draw() < epsilon:
            action = int(draw() * 4)
        elif (action := leader[state]) == _TIED:
            tied = [one for one in range(4) if row[one] == best[state]]
            action = tied[int(draw() * len(tied))]
        next_state, reward, terminated = outcomes[state][action][bisect(bounds, draw())]
        next_value = 0.0 if terminated else best[next_state]
        row[action] = value = row[action] + alpha * (reward + gamma * next_value - row[action])
        if action == leader[state] and value > second[state]:
            best[state] = value
        else:
            _, _, second[state], top = sorted(row)
            best[state], leader[state] = top, _TIED if top == second[state] else row.index(top)
        state = next_state
        if terminated:
            state = start
            draw()
    return np.array(q)


def _outcomes(model: Model) -> list[list[list[tuple[int, float, bool]]]]:
    """(next state, reward, terminated), by state, action and slip."""
    table = np.rec.fromarrays((model.next_state, model.reward, model.terminated))
    return list(table.tolist())
