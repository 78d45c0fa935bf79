def part(student, P, states, actions, terminals, gamma, sweeps):
    class Grid:
        def getStates(self):
            return list(states)

        def getPossibleActions(self, state):
            return list(actions(state))

        def isTerminal(self, state):
            return state in terminals

        def getTransitionStatesAndProbs(self, state, action):
            return [(after, p) for p, after, _, _ in P[state][action]]

        def getReward(self, state, action, after):
            return next(reward for _, to, reward, _ in P[state][action] if to == after)

    planner = student.ValueIterationAgent(Grid(), gamma, sweeps)
    return planner.getValue, planner.getPolicy
