class MDP:
    """`P[s, a, s2]` is a transition's probability, and `R[s, a, s2]` is its reward."""

    def __init__(self, P, R):
        self.P, self.R = P, R
        self.states, self.actions = list(range(P.shape[0])), list(range(P.shape[1]))
