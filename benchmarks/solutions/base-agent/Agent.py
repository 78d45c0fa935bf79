import numpy as np
class BaseAgent:
    def __init__(self, n_states, n_actions, learning_rate, gamma):
        self.n_states, self.n_actions = n_states, n_actions
        self.learning_rate, self.gamma = learning_rate, gamma
        self.Q_sa = np.zeros((n_states, n_actions))
    def select_action(self, s, policy='egreedy', epsilon=None, temp=None):
        if policy == 'egreedy':
            if epsilon is None:
                raise KeyError("Provide an epsilon")
            if np.random.rand() < epsilon:
                return np.random.randint(self.n_actions)
        return int(np.argmax(self.Q_sa[s]))
    def update(self):
        raise NotImplementedError
