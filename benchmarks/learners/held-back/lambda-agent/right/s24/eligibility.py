import numpy as np


class TraceAgent:
    def __init__(self, n_states, n_actions, lr, reward_decay, e_greedy, trace_decay):
        self.q = np.zeros((n_states, n_actions))
        self.lr = lr
        self.reward_decay = reward_decay
        self.e_greedy = e_greedy
        self.trace_decay = trace_decay

    def new_episode(self):
        self.trace = np.zeros(self.q.shape)

    def choose(self, s):
        if np.random.rand() < self.e_greedy:
            return np.random.choice(self.q.shape[1])
        return np.argmax(self.q[s])

    def learn(self, s, a, r, s_, a_):
        error = r + self.reward_decay * self.q[s_, a_] - self.q[s, a]
        self.trace[s, a] += 1
        self.q += self.lr * error * self.trace
        self.trace = self.reward_decay * self.trace_decay * self.trace
