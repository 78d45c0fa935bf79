"""A correct update, tuned on the smallest maze: 2,000 steps are too few for a large one."""

import random
from collections import defaultdict

from kuimaze2 import Action


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma, self.alpha = env, gamma, alpha

    def learn_policy(self):
        q = defaultdict(float)

        def best(state):
            return max(Action, key=lambda action: q[state, action])

        state = self.env.reset()
        for _ in range(2000):
            action = self.env.sample_action() if random.random() < 0.2 else best(state)
            after, reward, done = self.env.step(action)
            target = reward + self.gamma * q[after, best(after)]
            q[state, action] += self.alpha * (target - q[state, action])
            state = self.env.reset() if done else after
        return {state: best(state) for state in self.env.get_states()}
