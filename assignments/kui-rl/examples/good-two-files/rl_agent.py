"""Q-learning with the table in a module of its own, and one long loop over steps."""

import random
import time

from table import Table


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env = env
        self.gamma = gamma
        self.table = Table(env.get_states(), env.get_action_space())

    def learn_policy(self):
        began = time.perf_counter()
        state = self.env.reset()
        while (elapsed := time.perf_counter() - began) < 19.5:
            explore = random.random() < 0.5 - elapsed / 60
            action = self.env.sample_action() if explore else self.table.best_action(state)
            next_state, reward, done = self.env.step(action)
            target = reward if done else reward + self.gamma * self.table.value(next_state)
            self.table.move_towards(state, action, target, rate=0.5 * 0.83**elapsed)
            state = self.env.reset() if done else next_state
        return {state: self.table.best_action(state) for state in self.env.get_states()}
