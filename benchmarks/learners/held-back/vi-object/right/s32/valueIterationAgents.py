from collections import defaultdict


class ValueIterationAgent:
    def __init__(self, mdp, discount=0.9, iterations=100):
        self.mdp = mdp
        self.discount = discount
        self.values = defaultdict(float)
        for _ in range(iterations):
            nextValues = self.values.copy()
            for state in mdp.getStates():
                if mdp.isTerminal(state):
                    continue
                nextValues[state] = self.getQValue(state, self.getPolicy(state))
            self.values = nextValues

    def getValue(self, state):
        return self.values[state]

    def getQValue(self, state, action):
        q = 0
        for nextState, prob in self.mdp.getTransitionStatesAndProbs(state, action):
            q += prob * (self.mdp.getReward(state, action, nextState) + self.discount * self.values[nextState])
        return q

    def getPolicy(self, state):
        choices = self.mdp.getPossibleActions(state)
        return max(choices, key=lambda a: self.getQValue(state, a)) if choices else None
