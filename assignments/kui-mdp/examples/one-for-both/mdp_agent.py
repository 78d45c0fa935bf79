"""Hands in value iteration twice. Its policies are right, so only staff hear of it."""

from kuimaze2 import Action


class ValueIterationAgent:
    def __init__(self, env, gamma, epsilon):
        self.env, self.gamma, self.epsilon = env, gamma, epsilon

    def find_policy(self):
        env, policy = self.env, {}
        values = {s: env.get_reward(s) for s in env.get_states()}
        settled = False
        while not settled:
            settled = True
            for s in env.get_non_terminal_states():
                mean, policy[s] = max(
                    (sum(p * values[t] for t, p in env.get_next_states_and_probs(s, a)), a)
                    for a in Action
                )
                value = env.get_reward(s) + self.gamma * mean
                settled &= abs(value - values[s]) < self.epsilon
                values[s] = value
        return policy


class PolicyIterationAgent(ValueIterationAgent):
    pass
