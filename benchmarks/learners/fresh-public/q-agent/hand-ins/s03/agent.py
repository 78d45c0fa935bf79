import random


class QLearningAgent:
    def __init__(self, n_states, n_actions, alpha, gamma, epsilon):
        self.q = {}
        self.epsilon = epsilon  # exploration constant
        self.alpha = alpha      # learning rate
        self.gamma = gamma      # discount factor
        self.actions = list(range(n_actions))

    def get_q(self, state, action):
        return self.q.get((state, action), 0.0)

    def learnQ(self, state, action, reward, value):
        oldv = self.q.get((state, action), None)
        if oldv is None:
            self.q[(state, action)] = reward
        else:
            self.q[(state, action)] = oldv + self.alpha * (value - oldv)

    def get_action(self, state):
        if random.random() < self.epsilon:
            return random.choice(self.actions)
        q = [self.get_q(state, a) for a in self.actions]
        maxQ = max(q)
        if q.count(maxQ) > 1:
            best = [i for i in range(len(self.actions)) if q[i] == maxQ]
            i = random.choice(best)
        else:
            i = q.index(maxQ)
        return self.actions[i]

    def update(self, state1, action1, reward, state2, done):
        maxqnew = 0.0 if done else max([self.get_q(state2, a) for a in self.actions])
        self.learnQ(state1, action1, reward, reward + self.gamma * maxqnew)
