from learningAgents import *
import random,util,math

class QLearningAgent(ReinforcementAgent):
    def __init__(self, **args):
        ReinforcementAgent.__init__(self, **args)
        self.Q = util.Counter()

    def getQValue(self, state, action):
        return self.Q[state, action]

    def computeValueFromQValues(self, state):
        maxQ = 0.0
        for action in self.getLegalActions(state):
            if self.getQValue(state, action) > maxQ:
                maxQ = self.getQValue(state, action)
        return maxQ

    def computeActionFromQValues(self, state):
        options = util.Counter()
        for action in self.getLegalActions(state):
            options[action] = self.getQValue(state, action)
        return options.argMax()

    def getAction(self, state):
        legalActions = self.getLegalActions(state)
        action = self.computeActionFromQValues(state)
        if util.flipCoin(self.epsilon):
            action = random.choice(legalActions)
        return action

    def update(self, state, action, nextState, reward):
        self.Q[state, action] += self.alpha * (reward + self.discount * self.computeValueFromQValues(nextState) - self.Q[state, action])

class ApproximateQAgent(QLearningAgent):
    def update(self, state, action, nextState, reward):
        util.raiseNotDefined()
