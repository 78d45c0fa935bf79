import numpy as np


class Agent:

    def __init__(self, nS, nA, alpha, gamma, epsilon):
        self.nA = nA
        self.Q = np.full((nS, nA), 0.0)
        self.alpha = alpha
        self.gamma = gamma
        self.epsilon = epsilon

    def get_probs(self, state):
        """epsilon-greedy probabilities in this state"""
        policy_s = np.full(self.nA, self.epsilon / self.nA)
        policy_s[self.Q[state].argmax()] += 1 - self.epsilon
        return policy_s

    def act(self, state):
        return np.random.choice(np.arange(self.nA), p=self.get_probs(state))

    def update(self, state, action, reward, next_state, done):
        weights = self.get_probs(state)
        expected = np.dot(weights, self.Q[next_state])
        target = reward + self.gamma * expected * (1 - done)
        self.Q[state][action] += self.alpha * (target - self.Q[state][action])
