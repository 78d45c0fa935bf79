import random
from collections import defaultdict


class QLearningAgent:
    def __init__(self, n_states, n_actions, alpha, discount, epsilon):
        self.legal_actions = tuple(range(n_actions))
        self._qvalues = defaultdict(lambda: defaultdict(lambda: 0))
        self.alpha, self.discount, self.epsilon = alpha, discount, epsilon

    def get_q(self, state, action):
        """ Returns Q(state,action) """
        return self._qvalues[state][action]

    def set_q(self, state, action, value):
        self._qvalues[state][action] = value

    def get_best_action(self, state):
        return max(self.legal_actions, key=lambda a: self.get_q(state, a))

    def get_value(self, state):
        """ V(s) = max_over_action Q(state,action) """
        return self.get_q(state, self.get_best_action(state))

    def update(self, state, action, reward, next_state, done):
        lr = self.alpha
        sample = reward
        if not done:
            sample += self.discount * get_value(next_state)
        self.set_q(state, action, (1 - lr) * self.get_q(state, action) + lr * sample)

    def get_action(self, state):
        if random.random() < self.epsilon:
            return random.choice(self.legal_actions)
        return self.get_best_action(state)
