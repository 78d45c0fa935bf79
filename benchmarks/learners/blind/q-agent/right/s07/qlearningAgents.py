import random

from learningAgents import ReinforcementAgent, flipCoin


class QLearningAgent(ReinforcementAgent):
    def __init__(self, **args):
        ReinforcementAgent.__init__(self, **args)
        "*** YOUR CODE HERE ***"
        self.qvals = {}

    def getQValue(self, state, action):
        if (state, action) not in self.qvals:
            return 0.0
        return self.qvals[(state, action)]

    def computeValueFromQValues(self, state):
        legal = self.getLegalActions(state)
        if len(legal) == 0:
            return 0.0
        best = float("-inf")
        for a in legal:
            q = self.getQValue(state, a)
            if q > best:
                best = q
        return best

    def computeActionFromQValues(self, state):
        legal = self.getLegalActions(state)
        if len(legal) == 0:
            return None
        return max(legal, key=lambda a: self.getQValue(state, a))

    def getAction(self, state):
        legal = self.getLegalActions(state)
        if flipCoin(self.epsilon):
            return random.choice(legal)
        return self.computeActionFromQValues(state)

    def update(self, state, action, nextState, reward):
        sample = reward + self.discount * self.computeValueFromQValues(nextState)
        self.qvals[(state, action)] = (1 - self.alpha) * self.getQValue(state, action) + self.alpha * sample
