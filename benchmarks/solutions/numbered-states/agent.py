import random

class QLearn:
    def __init__(self, actions, epsilon=0.1, alpha=0.2, gamma=0.9):
        self.q = {}
        self.epsilon, self.alpha, self.gamma, self.actions = epsilon, alpha, gamma, actions
    def getQ(self, state, action):
        return self.q.get((state, action), 0.0)
    def learnQ(self, state, action, value):
        self.q[state, action] = self.getQ(state, action) + self.alpha * (value - self.getQ(state, action))
    def chooseAction(self, state):
        if random.random() < self.epsilon:
            return random.choice(self.actions)
        q = [self.getQ(state, a) for a in self.actions]
        return self.actions[random.choice([i for i, v in enumerate(q) if v == max(q)])]
    def learn(self, state1, action1, reward, state2):
        self.learnQ(state1, action1, reward + self.gamma * max(self.getQ(state2, a) for a in self.actions))

class Sarsa(QLearn):
    def learn(self, state1, action1, reward, state2, action2):
        self.learnQ(state1, action1, reward + self.gamma * self.getQ(state2, action2))
