"""Reads no clock: learns from a fixed number of short walks that begin anywhere."""

import random

WALKS = 6000


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma = env, gamma
        self.actions = env.get_action_space()
        self.q = {state: [0.0] * 4 for state in env.get_states()}

    def best(self, state):
        return self.actions[self.q[state].index(max(self.q[state]))]

    def learn_policy(self):
        for walk in range(WALKS):
            alpha = 0.5 * 0.01 ** (walk / WALKS)
            state = self.env.reset(random_start=True)
            for _ in range(15):
                action = self.best(state) if random.random() < 0.5 else self.env.sample_action()
                next_state, target, done = self.env.step(action)
                if not done:
                    target += self.gamma * max(self.q[next_state])
                self.q[state][action] += alpha * (target - self.q[state][action])
                if done:
                    break
                state = next_state
        return {state: self.best(state) for state in self.q}
