class ValueEstimationAgent:
    def getValue(self, state):
        raise NotImplementedError


class ReinforcementAgent(ValueEstimationAgent):
    def __init__(self, actionFn=None, numTraining=100, epsilon=0.5, alpha=0.5, gamma=1):
        self.actionFn, self.numTraining, self.episodesSoFar = actionFn, numTraining, 0
        self.epsilon, self.alpha, self.discount = epsilon, alpha, gamma

    def getLegalActions(self, state):
        return self.actionFn(state)

    def observeTransition(self, state, action, nextState, reward):
        self.update(state, action, nextState, reward)

    def stopEpisode(self):
        self.episodesSoFar += 1
        if self.episodesSoFar >= self.numTraining:
            self.epsilon = self.alpha = 0.0
