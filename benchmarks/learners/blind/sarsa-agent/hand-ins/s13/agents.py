import random
from collections import defaultdict


class SarsaAgent:
    def __init__(self, n_acts: int, alpha: float, gamma: float, epsilon: float):
        self.n_acts = n_acts
        self.alpha = alpha
        self.gamma = gamma
        self.epsilon = epsilon
        self.q_table = defaultdict(float)

    def act(self, obs) -> int:
        if random.random() < self.epsilon:
            return random.randint(0, self.n_acts - 1)
        vals = [self.q_table[(obs, a)] for a in range(self.n_acts)]
        return vals.index(max(vals))

    def learn(self, obs, action, reward, n_obs, n_action, done) -> float:
        """Updates the table and returns the new value."""
        key = (obs, action)
        target = reward + self.gamma * done * self.q_table[(n_obs, n_action)]
        self.q_table[key] += self.alpha * (target - self.q_table[key])
        return self.q_table[key]
