import numpy as np

class SarsaLambda:
    def __init__(self, num_states, num_actions, **kwargs):
        self.alpha = kwargs.get("alpha", 0.1)
        self.gamma = kwargs.get("gamma", 0.9)
        self.lmbda = kwargs.get("lmbda", 0.8)
        self.epsilon = kwargs.get("epsilon", 0.1)
        self.Q = np.zeros((num_states, num_actions))
        self.E = np.zeros_like(self.Q)
    def start_episode(self):
        self.E[:] = 0
    def act(self, state):
        if np.random.rand() < self.epsilon:
            return np.random.randint(self.Q.shape[1])
        return int(self.Q[state].argmax())
    def learn(self, state, action, reward, next_state, next_action, done):
        delta = reward + self.gamma * self.Q[next_state, next_action] * (1 - done) - self.Q[state, action]
        self.E[state, action] += 1
        self.Q += self.alpha * delta * self.E
        self.E *= self.gamma * self.lmbda

class DynaQ:
    def __init__(self, num_states, num_actions, alpha=0.1, gamma=0.95, epsilon=0.1, n=5):
        self.alpha, self.gamma, self.epsilon, self.n = alpha, gamma, epsilon, n
        self.Q = np.ones((num_states, num_actions))
        self.model = {}
    def act(self, state):
        if np.random.rand() < self.epsilon:
            return np.random.randint(self.Q.shape[1])
        return int(self.Q[state].argmax())
    def _backup(self, s, a, r, s2, done):
        self.Q[s, a] += self.alpha * (r + self.gamma * self.Q[s2].max() * (1 - done) - self.Q[s, a])
    def learn(self, state, action, reward, next_state, done):
        self._backup(state, action, reward, next_state, done)
        self.model[state, action] = reward, next_state, done
        keys = list(self.model)
        for _ in range(self.n):
            s, a = keys[np.random.randint(len(keys))]
            self._backup(s, a, *self.model[s, a])
