from collections import defaultdict
from random import choice, random


class QLearningAgent(object):
    def __init__(self, legal, alpha, gamma, epsilon):
        self.legal = legal
        self.a, self.g, self.e = alpha, gamma, epsilon
        self.Q = defaultdict(lambda: defaultdict(float))

    def getQValue(self, s, move):
        return self.Q[s][move]

    def best(self, s):
        # gives (move, value), or (None, 0) when the game is over
        moves = self.legal(s)
        if not moves:
            return None, 0.0
        best_move, best_q = None, float("-inf")
        for m in moves:
            if self.Q[s][m] > best_q:
                best_move = m
                best_q = self.Q[s][m]
        return best_move, best_q

    def getAction(self, s):
        move = self.best(s)[0]
        if random() < self.e:
            choice(self.legal(s))
        return move

    def update(self, s, move, s_next, r):
        diff = r + self.g * self.best(s_next)[1] - self.Q[s][move]
        self.Q[s][move] = self.a * diff
