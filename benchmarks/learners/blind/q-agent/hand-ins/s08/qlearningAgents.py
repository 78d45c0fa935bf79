import random
from collections import defaultdict

from learningAgents import ReinforcementAgent


class QLearningAgent(ReinforcementAgent):
    def __init__(self, **args):
        super().__init__(**args)
        self.values = defaultdict(lambda: defaultdict(float))

    def getQValue(self, state, action):
        return self.values[state][action]

    def getValue(self, state):
        return max((self.getQValue(state, a) for a in self.getLegalActions(state)), default=0.0)

    def getPolicy(self, state):
        v = self.getValue(state)
        ties = [a for a in self.getLegalActions(state) if self.getQValue(state, a) == v]
        return random.choice(ties) if ties else None

    def getAction(self, state):
        explore = random.random() < self.epsilon
        return random.choice(self.getLegalActions(state)) if explore else self.getPolicy(state)

    def update(self, state, action, nextState, reward):
        # running average from the lecture slides
        estimate = reward + self.gamma * self.getValue(nextState)
        kept = self.alpha * self.values[state][action]
        learned = (1 - self.alpha) * estimate
        self.values[state][action] = kept + learned
