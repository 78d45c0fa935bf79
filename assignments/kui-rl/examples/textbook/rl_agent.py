"""Q-learning as the textbook prints it: a constant alpha, a constant epsilon, until time is up."""

import random
import time

EPSILON = 0.2


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma, self.alpha = env, gamma, alpha
        self.q_table = {s: dict.fromkeys(env.get_action_space(), 0.0) for s in env.get_states()}

    def greedy(self, state):
        return max(self.q_table[state], key=self.q_table[state].get)

    def learn_policy(self):
        deadline = time.time() + 19
        state = self.env.reset()
        while time.time() < deadline:
            action = self.env.sample_action() if random.random() < EPSILON else self.greedy(state)
            next_state, reward, done = self.env.step(action)
            future = 0.0 if done else max(self.q_table[next_state].values())
            td_target = reward + self.gamma * future
            self.q_table[state][action] += self.alpha * (td_target - self.q_table[state][action])
            state = self.env.reset() if done else next_state
        return {state: self.greedy(state) for state in self.q_table}
