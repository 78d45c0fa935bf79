"""Value iteration is given gamma and never uses it. Policy iteration is right."""

import numpy as np
from kuimaze2 import Action


class ValueIterationAgent:
    def __init__(self, env, gamma, epsilon):
        self.env, self.gamma, self.epsilon = env, gamma, epsilon
        self.v = {s: env.get_reward(s) for s in env.get_states()}

    def means(self, s):
        listed = (self.env.get_next_states_and_probs(s, a) for a in Action)
        return [sum(p * self.v[t] for t, p in outcomes) for outcomes in listed]

    def find_policy(self):
        free = self.env.get_non_terminal_states()
        while True:
            old = self.v.copy()
            for s in free:
                self.v[s] = self.env.get_reward(s) + max(self.means(s))
            if max(abs(self.v[s] - old[s]) for s in free) < self.epsilon:
                return {s: Action(np.argmax(self.means(s))) for s in free}


class PolicyIterationAgent(ValueIterationAgent):
    def find_policy(self):
        policy, before = dict.fromkeys(self.env.get_non_terminal_states(), Action.DOWN), None
        while policy != before:
            for _ in range(60):
                for s, a in policy.items():
                    mean = sum(p * self.v[t] for t, p in self.env.get_next_states_and_probs(s, a))
                    self.v[s] = self.env.get_reward(s) + self.gamma * mean
            policy, before = {s: Action(np.argmax(self.means(s))) for s in policy}, policy
        return policy
