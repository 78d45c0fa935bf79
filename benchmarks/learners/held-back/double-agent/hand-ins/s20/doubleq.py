import random


def argmax(xs):
    return max(range(len(xs)), key=xs.__getitem__)


class DoubleQ:
    def __init__(self, n_states, n_actions, lr, gamma, eps):
        self.A = [[0.0] * n_actions for _ in range(n_states)]
        self.B = [[0.0] * n_actions for _ in range(n_states)]
        self.lr, self.gamma, self.eps = lr, gamma, eps

    def select_action(self, s):
        combined = self.A[s]
        if random.random() < self.eps:
            return random.randrange(len(combined))
        return argmax(combined)

    def step(self, s, a, r, t, done):
        if random.choice(["A", "B"]) == "A":
            future = self.B[t][argmax(self.A[t])]
            self.A[s][a] += self.lr * (r + self.gamma * future - self.A[s][a])
        else:
            future = self.A[t][argmax(self.B[t])]
            self.B[s][a] += self.lr * (r + self.gamma * future - self.A[s][a])

    def tables(self):
        return self.A, self.B
