import numpy as np


class SarsaAgent:
    """On-policy TD(0) control, textbook section 6.4"""

    def __init__(self, env, alpha, gamma, epsilon):
        self.env, self.alpha, self.gamma, self.epsilon = env, alpha, gamma, epsilon
        self.stateNumber = env.observation_space.n
        self.actionNumber = env.action_space.n
        self.Q = np.zeros((self.stateNumber, self.actionNumber))

    def selectAction(self, state, index):
        if index > 10:
            self.epsilon = 0.9*self.epsilon
        if np.random.binomial(1, self.epsilon) == 1:
            return np.random.choice(self.actionNumber)
        return np.random.choice([a for a, v in enumerate(self.Q[state]) if v == np.max(self.Q[state])])

    def train(self, numberEpisodes):
        for indexEpisode in range(numberEpisodes):
            (stateS, prob) = self.env.reset()
            actionA = self.selectAction(stateS, indexEpisode)

            # step until we reach a terminal state
            terminalState = False
            timeLimit = False
            while not terminalState and not timeLimit:
                (stateSprime, rewardPrime, terminalState, timeLimit, _) = self.env.step(actionA)
                actionAprime = self.selectAction(stateSprime, indexEpisode)

                if not terminalState:
                    error = rewardPrime + self.gamma*self.Q[stateS, actionAprime] - self.Q[stateS, actionA]
                else:
                    error = rewardPrime - self.Q[stateS, actionA]
                self.Q[stateS, actionA] = self.Q[stateS, actionA] + self.alpha*error

                stateS = stateSprime
                actionA = actionAprime
