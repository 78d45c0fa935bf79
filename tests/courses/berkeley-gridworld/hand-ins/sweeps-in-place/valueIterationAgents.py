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
        i = 0
        while i < self.iterations:
            for s in self.mdp.getStates():
                qs = [self.computeQValueFromValues(s, a) for a in self.mdp.getPossibleActions(s)]
                if len(qs) > 0:
                    self.values[s] = max(qs)
            i += 1

    def getValue(self, state):
        return self.values[state]

    def computeQValueFromValues(self, state, action):
        total = 0
        for pair in self.mdp.getTransitionStatesAndProbs(state, action):
            r = self.mdp.getReward(state, action, pair[0])
            total += pair[1] * (r + self.discount * self.getValue(pair[0]))
        return total

    def getPolicy(self, state):
        if self.mdp.isTerminal(state):
            return None
        return max((self.computeQValueFromValues(state, a), a) for a in self.mdp.getPossibleActions(state))[1]

class PrioritizedSweepingAgent(ValueIterationAgent):
    def runValueIteration(self):
        "*** YOUR CODE HERE ***"
        util.raiseNotDefined()
