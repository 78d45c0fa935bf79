import numpy as np
from scipy.special import softmax
from grid import GridWorld
class Sarsa:
    def __init__(self, env, eps=0.1, lr=0.5, gamma=0.9):
        self.Q = np.zeros((env.num_states, env.num_actions))
        self.eps, self.lr, self.gamma = eps, lr, gamma
    def policy(self, s):
        n = self.Q.shape[1]
        p = np.full(n, self.eps / n)
        p[self.Q[s].argmax()] += 1 - self.eps
        return np.random.choice(n, p=p)
    def td_update(self, s, a, r, s_, a_):
        self.Q[s, a] += self.lr * (r + self.gamma * self.Q[s_, a_] - self.Q[s, a])
