import numpy as np, gymnasium as gym

class DoubleQ:
    def __init__(self, observation_space, action_space, alpha=0.1, gamma=0.99, epsilon=0.1):
        self.action_space = action_space
        self.tables = np.zeros((2, observation_space.n, action_space.n))
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon
    def __call__(self, obs):
        if np.random.rand() < self.epsilon:
            return self.action_space.sample()
        return int(self.tables[:, obs].sum(axis=0).argmax())
    def update(self, obs, act, rew, next_obs, terminal):
        i = np.random.randint(2)
        best = self.tables[i, next_obs].argmax()
        target = rew + (0 if terminal else self.gamma * self.tables[1 - i, next_obs, best])
        self.tables[i, obs, act] += self.alpha * (target - self.tables[i, obs, act])
