"""Right learners for kui-rl, which its tests edit. Each is graded once on a maze."""

import functools

from edits import built, run

NEW = """
import random

class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma, self.alpha = env, gamma, alpha
        self.q_table = {s: dict.fromkeys(env.get_action_space(), 0.0) for s in env.get_states()}

    def greedy(self, state):
        return max(self.q_table[state], key=self.q_table[state].get)

    def choose(self, state):
        return self.env.sample_action() if random.random() < 0.3 else self.greedy(state)

    def learn_policy(self):
        q, state = self.q_table, self.env.reset()
        action = self.choose(state)
        for step in range(25_000):
            after, reward, done = self.env.step(action)
            following = self.env.reset() if done else after
            next_action = self.choose(following)
            future = 0.0 if done else max(q[after].values())
            q[state][action] += self.alpha * (reward + self.gamma * future - q[state][action])
            state, action = following, next_action
        return {state: self.greedy(state) for state in q}
"""
OLD = """
import random
from collections import defaultdict
import numpy as np

def learn_policy(env):
    width, height = (space.n for space in env.observation_space.spaces)
    visits = np.zeros((width, height, 4))
    values = np.zeros((width, height, 4))
    def row(cell):
        return values[cell]
    cell = env.reset()[:2]
    for step in range(25_000):
        action = random.randrange(4) if random.random() < 0.3 else int(row(cell).argmax())
        seen, reward, done, _ = env.step(action)
        visits[cell][action] += 1
        row(cell)[action] += 0.15 * (reward + 0.97 * max(row(seen[:2])) - row(cell)[action])
        cell = (env.reset() if done else seen)[:2]
    return {s: row(s).argmax() for s in env.get_all_states()}
"""
BEST, READ_OFF = "max(q[after].values())", "{state: self.greedy(state) for state in q}"

EPISODIC = """
import random, time

def learn_policy(env):
    q = {(cell.x, cell.y): [0.0] * 4 for cell in env.get_all_states()}
    began, episodes = time.time(), 0
    while episodes < 250:
        state, done, episodes = env.reset()[:2], False, episodes + 1
        while not done:
            row = q[state]
            action = random.randrange(4) if random.random() < 0.1 else row.index(max(row))
            seen, reward, done, _ = env.step(action)
            state = seen[:2]
            row[action] += 0.1 * (reward + 0.99 * max(q[state]) - row[action])
    return {cell: row.index(max(row)) for cell, row in q.items()}
"""


@functools.cache
def on(maze, submission):
    assignment, case = built("kui-rl", maze)
    return run(assignment, case, submission)
