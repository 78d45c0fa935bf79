"""Value iteration is right. Policy iteration forgets that None follows a terminal state."""

from kuimaze2 import Action


class ValueIterationAgent:
    def __init__(self, env, gamma, epsilon):
        self.env, self.gamma, self.epsilon = env, gamma, epsilon
        self.v = dict.fromkeys(env.get_states(), 0.0)

    def q(self, s, a):
        ahead = sum(p * self.v[t] for t, p in self.env.get_next_states_and_probs(s, a))
        return self.env.get_reward(s) + self.gamma * ahead

    def find_policy(self):
        largest = float("inf")
        while largest > self.epsilon:
            largest = 0
            for s, old in self.v.items():
                ends = self.env.is_terminal(s)
                self.v[s] = self.env.get_reward(s) if ends else max(self.q(s, a) for a in Action)
                largest = max(largest, abs(self.v[s] - old))
        free = self.env.get_non_terminal_states()
        return {s: max(Action, key=lambda a: self.q(s, a)) for s in free}


class PolicyIterationAgent(ValueIterationAgent):
    def find_policy(self):
        policy = dict.fromkeys(self.v, Action.RIGHT)
        for _ in range(100):
            self.v = {s: self.q(s, a) for s, a in policy.items()}
            policy = {s: max(Action, key=lambda a: self.q(s, a)) for s in policy}
        return policy
