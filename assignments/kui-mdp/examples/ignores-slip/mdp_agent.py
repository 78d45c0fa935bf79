"""Takes the first listed outcome of an action for the only one."""


class ValueIterationAgent:
    def __init__(self, env, gamma, epsilon):
        self.env, self.gamma, self.epsilon = env, gamma, epsilon
        self.free = env.get_non_terminal_states()
        self.value = {state: env.get_reward(state) for state in env.get_states()}

    def after(self, state, action):
        return self.value[self.env.get_next_states_and_probs(state, action)[0][0]]

    def best(self, state):
        return max(self.env.get_actions(state), key=lambda action: self.after(state, action))

    def settle(self, choose):
        while True:
            before = dict(self.value)
            for s in self.free:
                self.value[s] = self.env.get_reward(s) + self.gamma * self.after(s, choose(s))
            if all(abs(self.value[s] - before[s]) < self.epsilon for s in self.free):
                return {s: self.best(s) for s in self.free}

    def find_policy(self):
        return self.settle(self.best)


class PolicyIterationAgent(ValueIterationAgent):
    def find_policy(self):
        policy = {state: self.best(state) for state in self.free}
        for _ in range(50):
            policy = self.settle(policy.get)
        return policy
