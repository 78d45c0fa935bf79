from learningAgents import *
import random,util,math

class QLearningAgent(ReinforcementAgent):
    def __init__(self, **args):
        ReinforcementAgent.__init__(self, **args)
        self.table = {}

    def getQValue(self, state, action):
        return self.table.get(state, {}).get(action, 0.0)

    def computeValueFromQValues(self, state):
        a = self.computeActionFromQValues(state)
        return 0.0 if a is None else self.getQValue(state, a)

    def computeActionFromQValues(self, state):
        moves = list(self.getLegalActions(state))
        random.shuffle(moves)
        return max(moves, key=lambda a: self.getQValue(state, a), default=None)

    def getAction(self, state):
        legalActions = self.getLegalActions(state)
        return random.choice(legalActions) if util.flipCoin(self.epsilon) else self.computeActionFromQValues(state)

    def update(self, state, action, nextState, reward):
        old = self.getQValue(state, action)
        diff = reward + self.discount * self.computeValueFromQValues(nextState) - old
        self.table.setdefault(state, {})[action] = old + self.alpha * diff

class ApproximateQAgent(QLearningAgent):
    def update(self, state, action, nextState, reward):
        util.raiseNotDefined()
