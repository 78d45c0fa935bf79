import random
from collections import defaultdict


class QLearningAgent:
    def __init__(self, actions, lr, decay_gamma, exp_rate):
        self.actions = actions
        self.lr = lr
        self.decay_gamma = decay_gamma
        self.exp_rate = exp_rate
        self.Q_values = defaultdict(float)

    def get_q(self, position, a):
        return self.Q_values[position, a]

    def get_value(self, position):
        # V(s) = max over actions of Q(s, a)
        best = -float("inf")
        for a in self.actions:
            if self.get_q(position, a) > best:
                best = self.get_q(position, a)
        return best

    def choose_action(self, position):
        # choose action with most expected value
        mx_nxt_reward = -1e9
        action = random.choice(self.actions)
        if random.uniform(0, 1) > self.exp_rate:
            for a in self.actions:
                nxt_reward = self.get_q(position, a)
                if nxt_reward >= mx_nxt_reward:
                    action = a
                    mx_nxt_reward = nxt_reward
        return action

    def learn(self, position, action, reward, nxt, is_end):
        current = self.get_q(position, action)
        if not is_end:
            reward += self.decay_gamma * self.get_value(nxt)
        updated = current + self.lr * (reward - current)
        self.Q_values[position, action] = updated
