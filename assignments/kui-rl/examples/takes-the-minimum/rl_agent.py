"""Learns the values correctly, then returns the worst action in every state."""

import numpy as np
from kuimaze2 import Action


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma, self.alpha = env, gamma, alpha
        self.q = {state: [0.0] * len(Action) for state in env.get_states()}

    def learn_policy(self):
        for _ in range(20_000):
            state = self.env.reset(random_start=True)
            action = self.env.sample_action()
            next_state, reward, done = self.env.step(action)
            sample = reward + (0 if done else self.gamma * max(self.q[next_state]))
            self.q[state][action] = (1 - self.alpha) * self.q[state][action] + self.alpha * sample
        return {state: Action(np.argmin(values)) for state, values in self.q.items()}
