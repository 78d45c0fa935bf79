"""Always takes the best-looking action, and starts every value so low that no other looks good."""


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma, self.alpha = env, gamma, alpha
        self.q_table = {s: dict.fromkeys(env.get_action_space(), -10.0) for s in env.get_states()}

    def policy(self, state):
        return max(self.q_table[state], key=self.q_table[state].get)

    def learn_policy(self):
        for _ in range(100):
            state = self.env.reset()
            for _ in range(100):
                action = self.policy(state)
                next_state, reward, done = self.env.step(action)
                if not done:
                    reward += self.gamma * self.q_table[next_state][self.policy(next_state)]
                self.q_table[state][action] += self.alpha * (reward - self.q_table[state][action])
                if done:
                    break
                state = next_state
        return {state: self.policy(state) for state in self.q_table}
