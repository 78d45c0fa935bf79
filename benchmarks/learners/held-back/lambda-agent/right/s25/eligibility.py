import random


class TraceAgent:
    def __init__(self, nS, nA, alpha, gamma, epsilon, lambda_):
        self.nS, self.nA = nS, nA
        self.alpha, self.gamma, self.epsilon, self.lambda_ = alpha, gamma, epsilon, lambda_
        self.q = self.zeros()

    def zeros(self):
        return [[0.0] * self.nA for _ in range(self.nS)]

    def new_episode(self):
        self.e = self.zeros()

    def choose(self, state):
        if random.random() < self.epsilon:
            return random.randrange(self.nA)
        row = self.q[state]
        return row.index(max(row))

    def learn(self, state, action, reward, new_state, new_action):
        delta = reward + self.gamma * self.q[new_state][new_action] - self.q[state][action]
        self.e[state][action] = 1
        for i in range(self.nS):
            for j in range(self.nA):
                self.q[i][j] += self.alpha * delta * self.e[i][j]
                self.e[i][j] *= self.gamma * self.lambda_
