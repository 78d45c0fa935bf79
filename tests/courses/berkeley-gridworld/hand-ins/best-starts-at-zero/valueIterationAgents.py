import util
from learningAgents import ValueEstimationAgent

class ValueIterationAgent(ValueEstimationAgent):
    def __init__(self, mdp, discount = 0.9, iterations = 100):
        self.mdp = mdp
        self.discount = discount
        self.iterations = iterations
        self.values = util.Counter()
        self.runValueIteration()

    def runValueIteration(self):
        "*** YOUR CODE HERE ***"
        for k in range(self.iterations):
            nextValues = self.values.copy()
            for state in self.mdp.getStates():
                action = self.getPolicy(state)
                if action != None:
                    nextValues[state] = self.computeQValueFromValues(state, action)
            self.values = nextValues

    def getValue(self, state):
        return self.values[state]

    def computeQValueFromValues(self, state, action):
        q = 0.0
        for nextState, prob in self.mdp.getTransitionStatesAndProbs(state, action):
            q += prob * self.mdp.getReward(state, action, nextState)
            q += prob * self.discount * self.values[nextState]
        return q

    def getPolicy(self, state):
        bestAction, bestQ = None, -999999
        for action in self.mdp.getPossibleActions(state):
            if self.computeQValueFromValues(state, action) >= bestQ:
                bestAction, bestQ = action, self.computeQValueFromValues(state, action)
        return bestAction

class PrioritizedSweepingAgent(ValueIterationAgent):
    def runValueIteration(self):
        "*** YOUR CODE HERE ***"
        util.raiseNotDefined()
