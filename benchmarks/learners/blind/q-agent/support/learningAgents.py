import random


def flipCoin(p):
    return random.random() < p


class ReinforcementAgent:
    def __init__(self, actionFn, epsilon=0.5, alpha=0.5, gamma=1):
        self.actionFn = actionFn
        self.epsilon = float(epsilon)
        self.alpha = float(alpha)
        self.discount = float(gamma)

    def getLegalActions(self, state):
        return self.actionFn(state)
