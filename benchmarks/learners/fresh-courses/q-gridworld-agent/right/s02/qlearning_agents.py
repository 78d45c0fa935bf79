import random


def flipCoin(p):
    return random.random() < p


class QLearningAgent:
    def __init__(self, actionFn, alpha, gamma, epsilon):
        self.getLegalActions = actionFn
        self.alpha = alpha
        self.discount = gamma
        self.epsilon = epsilon
        self.qvals = {}

    def getQValue(self, state, action):
        "*** YOUR CODE HERE ***"
        return self.qvals.get((state, action), 0.0)

    def computeValueFromQValues(self, state):
        legal = self.getLegalActions(state)
        if len(legal) == 0:
            return 0.0
        bestSoFar = float("-inf")
        for action in legal:
            if self.getQValue(state, action) > bestSoFar:
                bestSoFar = self.getQValue(state, action)
        return bestSoFar

    def computeActionFromQValues(self, state):
        legal = list(self.getLegalActions(state))
        random.shuffle(legal)  # break ties randomly
        return max(legal, key=lambda x: self.getQValue(state, x))

    def getAction(self, state):
        if flipCoin(self.epsilon):
            return random.choice(self.getLegalActions(state))
        return self.computeActionFromQValues(state)

    def update(self, state, action, nextState, reward):
        sample = reward + self.discount * self.computeValueFromQValues(nextState)
        old = self.getQValue(state, action)
        self.qvals[(state, action)] = (1 - self.alpha) * old + self.alpha * sample
