import numpy as np

class Agent:
    def __init__(self, env, gamma, alpha, epsilon):
        self.nS, self.nA = env.observation_space.n, env.action_space.n
        self.gamma, self.alpha, self.epsilon = gamma, alpha, epsilon
        self.Q = np.zeros((self.nS, self.nA))
    def greedy(self, s):
        return int(np.argmax(self.Q[s]))
    def behaviour(self, s):
        return np.random.randint(self.nA) if np.random.rand() < self.epsilon else self.greedy(s)

class QLearningAgent(Agent):
    def step(self, s, a, r, s_next, terminal):
        self.Q[s, a] += self.alpha * (r + (0 if terminal else self.gamma * self.Q[s_next].max()) - self.Q[s, a])

class DoubleQAgent(Agent):
    def __init__(self, *args):
        super().__init__(*args)
        self.QA, self.QB = self.Q.copy(), self.Q.copy()
    def step(self, s, a, r, s_next, terminal):
        A, B = (self.QA, self.QB) if np.random.rand() < 0.5 else (self.QB, self.QA)
        A[s, a] += self.alpha * (r + (0 if terminal else self.gamma * B[s_next, A[s_next].argmax()]) - A[s, a])
        self.Q[s, a] = (self.QA[s, a] + self.QB[s, a]) / 2
