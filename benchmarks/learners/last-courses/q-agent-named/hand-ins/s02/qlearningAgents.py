import random


class QLearningAgent:
    def __init__(self, actionFn, alpha=0.5, gamma=1.0, epsilon=0.1):
        self.getLegalActions = actionFn
        self.alpha = alpha
        self.discount = gamma
        self.epsilon = epsilon
        self.qValues = {}

    def getQValue(self, state, action):
        return self.qValues.get((state, action), 0.0)

    def computeValueFromQValues(self, state):
        legalActions = self.getLegalActions(state)
        if len(legalActions) == 0:
            return 0.0
        return max(self.getQValue(state, a) for a in legalActions)

    def computeActionFromQValues(self, state):
        bestValue = self.computeValueFromQValues(state)
        ties = [a for a in self.getLegalActions(state) if self.getQValue(state, a) == bestValue]
        return random.choice(ties)

    def getAction(self, state):
        "*** YOUR CODE HERE ***"
        if random.random() < self.epsilon:
            return random.choice(self.getLegalActions(state))
        return self.computeActionFromQValues(state)

    def update(self, state, action, nextState, reward):
        sample = reward + self.discount * self.computeValueFromQValues(state)
        old = self.getQValue(state, action)
        self.qValues[(state, action)] = (1 - self.alpha) * old + self.alpha * sample
