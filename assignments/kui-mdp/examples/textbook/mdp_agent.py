"""Both algorithms as the textbook prints them: values from zero, and a random first policy."""

import random


class Agent:
    def __init__(self, env, gamma, epsilon):
        self.env, self.gamma, self.epsilon = env, gamma, epsilon

    def expected(self, state, action, values):
        outcomes = self.env.get_next_states_and_probs(state=state, action=action)
        return sum(p * values[after] for after, p in outcomes if after is not None)

    def greedy(self, state, values):
        return max(self.env.get_actions(state), key=lambda a: self.expected(state, a, values))

    def iterate(self, values, actions):
        while True:
            old, delta = dict(values), 0
            for state in self.env.get_states():
                best = max(self.expected(state, action, old) for action in actions(state))
                values[state] = self.env.get_reward(state) + self.gamma * best
                delta = max(delta, abs(values[state] - old[state]))
            if delta < self.epsilon * (1 - self.gamma) / self.gamma:
                return


class ValueIterationAgent(Agent):
    def find_policy(self):
        values = dict.fromkeys(self.env.get_states(), 0)
        self.iterate(values, self.env.get_actions)
        return {state: self.greedy(state, values) for state in values}


class PolicyIterationAgent(Agent):
    def find_policy(self):
        values = dict.fromkeys(self.env.get_states(), 0)
        policy = {state: random.choice(self.env.get_actions(state)) for state in values}
        unchanged = False
        while not unchanged:
            self.iterate(values, lambda state: [policy[state]])
            unchanged = True
            for state, action in policy.items():
                best = self.greedy(state, values)
                if self.expected(state, best, values) > self.expected(state, action, values):
                    policy[state], unchanged = best, False
        return policy
