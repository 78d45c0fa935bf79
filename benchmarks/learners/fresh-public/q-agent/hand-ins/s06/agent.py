"""
This part of code is the Q learning brain, which is a brain of the agent.
All decisions are made in here.
"""
import numpy as np


class QLearningAgent(object):
    def __init__(self, obs_n, act_n, learning_rate=0.01, reward_decay=0.9, e_greed=0.1):
        self.act_n = act_n
        self.lr = learning_rate
        self.gamma = reward_decay
        self.epsilon = e_greed
        self.Q = np.zeros((obs_n, act_n))

    def get_action(self, obs):
        if np.random.uniform(0, 1) < self.epsilon:
            action = self.predict(obs)
        else:
            action = np.random.choice(self.act_n)
        return action

    def predict(self, obs):
        Q_list = self.Q[obs, :]
        action_list = np.where(Q_list == np.max(Q_list))[0]  # may be several
        return np.random.choice(action_list)

    def update(self, s, a, r, s_, done):
        q_predict = self.Q[s, a]
        if done:
            q_target = r  # next state is terminal
        else:
            q_target = r + self.gamma * self.Q.max()
        self.Q[s, a] += self.lr * (q_target - q_predict)

    def get_q(self, s, a):
        return self.Q[s, a]
