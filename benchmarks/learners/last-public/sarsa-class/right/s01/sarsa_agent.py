import numpy as np


class SarsaAgent:
    def __init__(self, env, alpha, gamma, epsilon):
        self.env = env
        self.alpha = alpha
        self.gamma = gamma
        self.epsilon = epsilon
        self.Q = np.zeros((env.observation_space.n, env.action_space.n))

    def predict(self, obs):
        Q_list = self.Q[obs, :]
        action_list = np.where(Q_list == np.max(Q_list))[0]
        return np.random.choice(action_list)

    def sample(self, obs):
        if np.random.uniform(0, 1) < (1.0 - self.epsilon):
            return self.predict(obs)
        return np.random.choice(self.Q.shape[1])

    def learn(self, obs, action, reward, next_obs, next_action, done):
        predict_Q = self.Q[obs, action]
        if done:
            target_Q = reward  # there is no next state
        else:
            target_Q = reward + self.gamma * self.Q[next_obs, next_action]
        self.Q[obs, action] += self.alpha * (target_Q - predict_Q)

    def train(self, episodes):
        for episode in range(episodes):
            obs, _ = self.env.reset()
            action = self.sample(obs)
            while True:
                next_obs, reward, terminated, truncated, _ = self.env.step(action)
                next_action = self.sample(next_obs)
                self.learn(obs, action, reward, next_obs, next_action, terminated)
                action = next_action
                obs = next_obs
                if terminated or truncated:
                    break
