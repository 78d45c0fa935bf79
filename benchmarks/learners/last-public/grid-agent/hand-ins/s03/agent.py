import numpy as np


class QLearningAgent(object):
    def __init__(self, actions, learning_rate=0.01, reward_decay=0.9, e_greedy=0.1):
        self.actions = actions  # a list
        self.lr = learning_rate
        self.gamma = reward_decay
        self.epsilon = e_greedy
        self.q_table = dict()

    def check_state_exist(self, state):
        if state not in self.q_table:
            # append new state to q table
            self.q_table[state] = {a: 0 for a in self.actions}

    def get_q(self, s, a):
        self.check_state_exist(str(s))
        return self.q_table[str(s)][a]

    def choose_action(self, observation):
        observation = str(observation)
        self.check_state_exist(observation)
        if np.random.uniform() > self.epsilon:
            # choose best action
            state_action = self.q_table[observation]
            action = max(state_action, key=state_action.get)
        else:
            # choose random action
            action = np.random.choice(self.actions)
        return action

    def learn(self, s, a, r, s_, done):
        s, s_ = str(s), str(s_)
        self.check_state_exist(s)
        q_predict = self.q_table[s][a]
        if not done:
            q_target = r + self.gamma * max(self.q_table[s_].values())
        else:
            q_target = r  # next state is terminal
        self.q_table[s][a] += self.lr * (q_target - q_predict)  # update
