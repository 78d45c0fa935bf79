class MDP:
    def __init__(self, init, actlist, terminals, transitions, reward, gamma=0.9):
        self.init, self.actlist, self.terminals = init, actlist, terminals
        self.transitions, self.reward, self.gamma = transitions, reward, gamma
        self.states = set(transitions)
    def R(self, state, action):
        return self.reward[state, action]
    def T(self, state, action):
        return self.transitions[state][action]
    def actions(self, state):
        return [None] if state in self.terminals else self.actlist

def q_value(mdp, s, a, U):
    return mdp.R(s, a) + mdp.gamma * sum(p * U[s1] for p, s1 in mdp.T(s, a))

def value_iteration(mdp, epsilon=0.001):
    U1 = {s: 0 for s in mdp.states}
    while True:
        U, delta = U1.copy(), 0
        for s in mdp.states:
            if s not in mdp.terminals:
                U1[s] = max(q_value(mdp, s, a, U) for a in mdp.actions(s))
            delta = max(delta, abs(U1[s] - U[s]))
        if delta <= epsilon * (1 - mdp.gamma) / mdp.gamma:
            return U

def best_policy(mdp, U):
    return {s: max(mdp.actions(s), key=lambda a: q_value(mdp, s, a, U)) for s in mdp.states if s not in mdp.terminals}
