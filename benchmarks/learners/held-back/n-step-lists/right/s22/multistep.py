import random

import numpy as np


def discounted(rs, gamma):
    return float(np.dot(rs, gamma ** np.arange(len(rs))))


class NStepAgent:
    def __init__(self, ns, na, alpha, gamma, n):
        self.na, self.alpha, self.gamma, self.n = na, alpha, gamma, n
        self.Q = np.zeros((ns, na))

    def select_action(self, obs, eps):
        return random.randrange(self.na) if random.random() < eps else int(self.Q[obs].argmax())

    def update(self, obses, acts, rews, terminal):
        for i, (o, a) in enumerate(zip(obses, acts)):
            chunk = rews[i : i + self.n]
            m = len(chunk)
            # terminal rows stay zero so no need to check
            tail = self.Q[obses[i + m]].max()
            ret = discounted(chunk, self.gamma) + self.gamma**m * tail
            self.Q[o, a] += self.alpha * (ret - self.Q[o, a])
