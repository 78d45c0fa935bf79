"""Sets aside room for a copy of its table after each of a billion steps, to plot later."""

import numpy as np
from kuimaze2 import Action

MAX_STEPS = 10**9


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma, self.alpha = env, gamma, alpha
        self.row = {state: i for i, state in enumerate(env.get_states())}
        self.history = np.zeros((MAX_STEPS, len(self.row), len(Action)))

    def learn_policy(self):
        q = self.history[0].copy()
        for step in range(1000):
            row = self.row[self.env.reset(random_start=True)]
            action = self.env.sample_action()
            next_state, reward, done = self.env.step(action)
            future = 0 if done else q[self.row[next_state]].max()
            q[row, action] += self.alpha * (reward + self.gamma * future - q[row, action])
            self.history[step] = q
        return {state: Action(q[row].argmax()) for state, row in self.row.items()}
