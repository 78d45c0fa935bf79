import random
from collections import Counter

import learningAgents


class QLearningAgent(learningAgents.ReinforcementAgent):
    """Q-learning agent for question 6."""

    def __init__(self, **args):
        learningAgents.ReinforcementAgent.__init__(self, **args)
        self.Q = Counter()

    def getQValue(self, state, action):
        return self.Q[state, action]

    def bestPair(self, state):
        pairs = [(self.Q[state, a], a) for a in self.getLegalActions(state)]
        if not pairs:
            return 0.0, None
        random.shuffle(pairs)
        return max(pairs, key=lambda pair: pair[0])

    def getAction(self, state):
        legalActions = self.getLegalActions(state)
        action = None
        if learningAgents.flipCoin(self.epsilon):
            action = random.choice(legalActions)
        action = self.bestPair(state)[1]
        return action

    def update(self, state, action, nextState, reward):
        nextValue, _ = self.bestPair(nextState)
        difference = reward + self.discount * nextValue - self.Q[state, action]
        self.Q[state, action] += self.alpha * difference
