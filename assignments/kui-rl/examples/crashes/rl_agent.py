"""Forgets that the last step of an episode has None for its next state."""


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma, self.alpha = env, gamma, alpha
        self.q_table = {s: dict.fromkeys(env.get_action_space(), 0.0) for s in env.get_states()}

    def update(self, state, action, reward, next_state):
        target = reward + self.gamma * max(self.q_table[next_state].values())
        self.q_table[state][action] += self.alpha * (target - self.q_table[state][action])

    def learn_policy(self):
        for _ in range(500):
            state, done = self.env.reset(), False
            while not done:
                action = self.env.sample_action()
                next_state, reward, done = self.env.step(action)
                self.update(state, action, reward, next_state)
                state = next_state
        return {s: max(q, key=q.get) for s, q in self.q_table.items()}
