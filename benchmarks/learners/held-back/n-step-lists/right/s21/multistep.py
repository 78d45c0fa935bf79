import numpy as np


class NStepAgent:
    def __init__(self, n_states, n_actions, learning_rate, gamma, depth):
        self.Q = np.zeros((n_states, n_actions))
        self.learning_rate = learning_rate
        self.gamma = gamma
        self.depth = depth

    def select_action(self, s, epsilon):
        if np.random.random() < epsilon:
            return np.random.randint(self.Q.shape[1])
        return np.argmax(self.Q[s])

    def update(self, states, actions, rewards, done):
        """states has one more item than actions and rewards"""
        length = len(actions)
        for t in range(length):
            stop = min(t + self.depth, length)
            target = 0.0
            for k in range(t, stop):
                target += self.gamma ** (k - t) * rewards[k]
            if not (done and stop == length):
                target += self.gamma ** (stop - t) * np.max(self.Q[states[stop]])
            s, a = states[t], actions[t]
            self.Q[s, a] += self.learning_rate * (target - self.Q[s, a])
