import random


class Robot:
    def __init__(self, states, actions, alpha, gamma, rar, radr):
        self.actions = actions
        self.alpha = alpha
        self.gamma = gamma
        self.rar = rar
        self.radr = radr
        self.q = [[0.0 for _ in range(actions)] for _ in range(states)]
        self.s = 0
        self.a = 0

    def best(self, s):
        return sorted(range(self.actions), key=lambda a: -self.q[s][a])[0]

    def begin(self, s):
        """Set the state without learning."""
        self.a = random.randrange(self.actions) if random.random() < self.rar else self.best(s)
        return self.a

    def respond(self, s_new, r):
        """Learn, then move."""
        previous = self.q[self.s][self.a]
        improved = r + self.gamma * max(self.q[s_new])
        self.q[self.s][self.a] += (1 - self.alpha) * previous + self.alpha * improved
        self.rar *= self.radr
        self.a = random.randrange(self.actions) if random.random() < self.rar else self.best(s_new)
        self.s = s_new
        return self.a
