class ValueIterationAgent:
    def __init__(self, mdp, discount, iterations):
        self.mdp, self.gamma = mdp, discount
        self.U = {s: 0.0 for s in mdp.getStates()}
        k = 0
        while k < iterations:
            self.U = {s: max([self.q(s, a) for a in mdp.getPossibleActions(s)], default=0.0) for s in self.U}
            k += 1

    def q(self, s, a):
        terms = []
        for succ, p in self.mdp.getTransitionStatesAndProbs(s, a):
            r = self.mdp.getReward(s, a, succ)
            terms.append(p * (r + self.gamma * self.U[s]))
        return sum(terms)

    def getValue(self, s):
        return self.U[s]

    def getPolicy(self, s):
        winner, high = None, -1e9
        for a in self.mdp.getPossibleActions(s):
            score = self.q(s, a)
            if score > high:
                winner = a
        return winner
