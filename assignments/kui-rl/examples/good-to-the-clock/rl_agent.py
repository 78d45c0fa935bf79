"""Q-learning until the clock shows 19 seconds, with a learning rate that falls over time."""

import random
import time


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env = env
        self.gamma = gamma
        self.q_table = {s: dict.fromkeys(env.get_action_space(), 0.0) for s in env.get_states()}

    def learn_policy(self):
        deadline = time.time() + 19
        while (left := deadline - time.time()) > 0:
            alpha = 0.005 + 0.4 * (left / 19) ** 3
            state, done = self.env.reset(), False
            while not done:
                row = self.q_table[state]
                action = max(row, key=row.get)
                if random.random() < 0.3:
                    action = self.env.sample_action()
                state, reward, done = self.env.step(action)
                future = 0 if done else max(self.q_table[state].values())
                row[action] += alpha * (reward + self.gamma * future - row[action])
        return {state: max(row, key=row.get) for state, row in self.q_table.items()}
