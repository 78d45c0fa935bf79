"""Its "old" values are another name for the new ones, so a sweep seems to change nothing."""


class ValueIterationAgent:
    def __init__(self, env, gamma, epsilon):
        self.env, self.gamma, self.epsilon = env, gamma, epsilon

    def q(self, values, state, action):
        total = 0
        for successor, probability in self.env.get_next_states_and_probs(state, action):
            total += probability * values[successor]
        return self.env.get_reward(state) + self.gamma * total

    def find_policy(self):
        env = self.env
        values = {s: env.get_reward(s) if env.is_terminal(s) else 0 for s in env.get_states()}
        free = env.get_non_terminal_states()
        while True:
            old = values
            for s in free:
                values[s] = max(self.q(old, s, a) for a in env.get_actions(s))
            if max(abs(values[s] - old[s]) for s in free) < self.epsilon:
                break
        return {s: max(env.get_actions(s), key=lambda a: self.q(values, s, a)) for s in free}
