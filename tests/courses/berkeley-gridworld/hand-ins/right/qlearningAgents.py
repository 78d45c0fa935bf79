from learningAgents import *
import random,util,math

class QLearningAgent(ReinforcementAgent):
    def __init__(self, **args):
        ReinforcementAgent.__init__(self, **args)
        self.qValues = util.Counter()

    def getQValue(self, state, action):
        return self.qValues[(state, action)]

    def computeValueFromQValues(self, state):
        return max([self.getQValue(state, a) for a in self.getLegalActions(state)] or [0.0])

    def computeActionFromQValues(self, state):
        top = self.computeValueFromQValues(state)
        tied = [a for a in self.getLegalActions(state) if self.getQValue(state, a) == top]
        return random.choice(tied) if tied else None

    def getAction(self, state):
        legalActions = self.getLegalActions(state)
        if not legalActions:
            return None
        if util.flipCoin(self.epsilon):
            return random.choice(legalActions)
        return self.computeActionFromQValues(state)

    def update(self, state, action, nextState, reward):
        sample = reward + self.discount * self.computeValueFromQValues(nextState)
        self.qValues[(state, action)] = (1 - self.alpha) * self.getQValue(state, action) + self.alpha * sample

class ApproximateQAgent(QLearningAgent):
    def update(self, state, action, nextState, reward):
        util.raiseNotDefined()
