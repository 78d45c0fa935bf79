import random


class QLearningAgent:
    def __init__(self, actions, alpha=0.2, gamma=0.9, epsilon=0.1):
        self.q = {}
        self.epsilon = epsilon  # exploration constant
        self.alpha = alpha
        self.gamma = gamma
        self.actions = actions

    def get_q(self, state, action):
        return self.q.get((state, action), 0.0)

    def learnQ(self, state, action, reward, value):
        oldv = self.q.get((state, action), None)
        if oldv is None:
            self.q[(state, action)] = reward
        else:
            self.q[(state, action)] = oldv + self.alpha * (value - oldv)

    def choose_action(self, state):
        if random.random() < self.epsilon:
            return random.choice(self.actions)
        q = [self.get_q(state, a) for a in self.actions]
        maxQ = max(q)
        # several actions can share the best value
        if q.count(maxQ) > 1:
            best = [i for i in range(len(self.actions)) if q[i] == maxQ]
            i = random.choice(best)
        else:
            i = q.index(maxQ)
        return self.actions[i]

    def learn(self, state1, action1, reward, state2, done):
        maxqnew = max([self.get_q(state2, a) for a in self.actions])
        self.learnQ(state1, action1, reward, reward + self.gamma*maxqnew)
