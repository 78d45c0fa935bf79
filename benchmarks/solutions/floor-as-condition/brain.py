import numpy as np

class Agent:
    def __init__(self, lr, gamma, n_actions, n_states, eps_start, eps_end, eps_dec):
        self.lr, self.gamma, self.n_actions, self.n_states = lr, gamma, n_actions, n_states
        self.epsilon, self.eps_min, self.eps_dec = eps_start, eps_end, eps_dec
        self.Q = {}
        self.init_Q()
    def init_Q(self):
        for state in range(self.n_states):
            for action in range(self.n_actions):
                self.Q[(state, action)] = 0.0
    def choose_action(self, state):
        if np.random.random() < self.epsilon:
            return np.random.choice([i for i in range(self.n_actions)])
        return np.argmax(np.array([self.Q[(state, a)] for a in range(self.n_actions)]))
    def decrement_epsilon(self):
        self.epsilon = self.epsilon * self.eps_dec if self.epsilon > self.eps_min else self.eps_min
    def learn(self, state, action, reward, state_):
        a_max = np.argmax(np.array([self.Q[(state_, a)] for a in range(self.n_actions)]))
        self.Q[(state, action)] += self.lr * (reward + self.gamma * self.Q[(state_, a_max)] - self.Q[(state, action)])
        self.decrement_epsilon()
