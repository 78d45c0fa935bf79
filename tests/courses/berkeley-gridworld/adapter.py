END = "TERMINAL_STATE"


def planning(student, P, states, actions, terminals, gamma, sweeps):
    class Grid:
        getStates = staticmethod(lambda: states)
        getPossibleActions = staticmethod(actions)
        isTerminal = staticmethod(lambda state: state in terminals)

        def getTransitionStatesAndProbs(self, state, action):
            return [(after, p) for p, after, _, _ in P[state][action]]

        def getReward(self, state, action, after):
            return next(reward for _, to, reward, _ in P[state][action] if to == after)

    planner = student.ValueIterationAgent(Grid(), gamma, sweeps)
    return planner.getValue, planner.getPolicy


def q_learning(student, env, actions, episodes, alpha, gamma, epsilon):
    def legal(state):
        return () if state == END else tuple(actions(state))

    agent = student.QLearningAgent(
        actionFn=legal, numTraining=episodes, epsilon=epsilon, alpha=alpha, gamma=gamma
    )
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = agent.getAction(state)
            after, reward, terminated, truncated, _ = env.step(action)
            agent.observeTransition(state, action, END if terminated else after, reward)
            state, done = after, terminated or truncated
        agent.stopEpisode()
    return agent.getQValue
