import numpy as np


class SarsaAgent:
    def __init__(self, num_actions, lr, discount, eps):
        self.num_actions = num_actions
        self.lr, self.discount, self.eps = lr, discount, eps
        self.q_table = {}

    def _row(self, pos):
        # add states lazily
        if pos not in self.q_table:
            self.q_table[pos] = np.array([0] * self.num_actions)
        return self.q_table[pos]

    def act(self, pos):
        row = self._row(pos)
        if np.random.binomial(1, self.eps) == 1:
            return int(np.random.choice(self.num_actions))
        return int(np.random.choice(np.where(row == row.max())[0]))

    def learn(self, pos, a, r, pos2, a2, terminal):
        row = self._row(pos)
        bootstrap = 0.0
        if not terminal:
            bootstrap = self._row(pos2)[a]
        err = r + self.discount * bootstrap - row[a]
        row[a] = row[a] + self.lr * err
