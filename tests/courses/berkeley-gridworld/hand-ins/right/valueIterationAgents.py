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
        for _ in range(self.iterations):
            fresh = util.Counter()
            for state in self.mdp.getStates():
                if not self.mdp.isTerminal(state):
                    fresh[state] = self.computeQValueFromValues(state, self.getPolicy(state))
            self.values = fresh

    def getValue(self, state):
        return self.values[state]

    def computeQValueFromValues(self, state, action):
        return sum(p * (self.mdp.getReward(state, action, s) + self.discount * self.values[s])
                   for s, p in self.mdp.getTransitionStatesAndProbs(state, action))

    def getPolicy(self, state):
        scores = util.Counter()
        for action in self.mdp.getPossibleActions(state):
            scores[action] = self.computeQValueFromValues(state, action)
        return scores.argMax()

class PrioritizedSweepingAgent(ValueIterationAgent):
    def runValueIteration(self):
        "*** YOUR CODE HERE ***"
        util.raiseNotDefined()
