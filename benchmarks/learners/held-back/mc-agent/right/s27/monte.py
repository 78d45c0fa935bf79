import numpy as np


class MonteCarloAgent:
    def __init__(self, num_actions, gamma, epsilon):
        self.num_actions, self.gamma, self.epsilon = num_actions, gamma, epsilon
        self.q_table = {}
        self.visits = {}

    def act(self, state):
        if np.random.rand() < self.epsilon:
            return int(np.random.randint(self.num_actions))
        return int(np.argmax([self.q_table.get((state, a), 0.0) for a in range(self.num_actions)]))

    def learn(self, states, actions, rewards):
        # every visit version
        for i, sa in enumerate(zip(states, actions)):
            G = sum(float(r) * self.gamma**k for k, r in enumerate(rewards[i:]))
            mean = self.q_table.get(sa, 0.0)
            self.visits[sa] = self.visits.get(sa, 0) + 1
            self.q_table[sa] = mean + (G - mean) / self.visits.get(sa, 0)
