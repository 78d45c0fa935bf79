from collections import defaultdict
from random import choice, uniform


class QLearningAgent(object):
    def __init__(self, legal, lr, g, e):
        self.legal, self.lr, self.g, self.e = legal, lr, g, e
        self.memory = defaultdict(lambda: defaultdict(float))

    def getQValue(self, s, a):
        return self.memory[s][a]

    def _row(self, s):
        return [self.memory[s][a] for a in self.legal(s)]

    def getAction(self, s):
        moves = self.legal(s)
        if uniform(0, 1) >= self.e:
            row = self._row(s)
            moves = [m for m, v in zip(moves, row) if v == max(row)]
        return choice(moves)

    def update(self, s, a, sp, r):
        future = max(self._row(sp), default=0.0)
        diff = r + self.g * future - self.memory[s][a]
        self.memory[s][a] += self.lr * diff
