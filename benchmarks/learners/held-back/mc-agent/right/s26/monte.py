import random
from collections import defaultdict


class MonteCarloAgent:
    def __init__(self, n_acts, gamma, epsilon):
        self.n_acts = n_acts
        self.gamma = gamma
        self.epsilon = epsilon
        self.q_table = defaultdict(float)
        self.sums = defaultdict(float)
        self.sa_counts = defaultdict(int)
        self.G = 0.0

    def act(self, obs):
        if random.random() < self.epsilon:
            return random.randrange(self.n_acts)
        return max(range(self.n_acts), key=lambda a: self.q_table[obs, a])

    def learn(self, obses, actions, rewards):
        visited = list(zip(obses, actions))
        self.G = 0.0
        for t in reversed(range(len(visited))):
            self.G = self.gamma * self.G + rewards[t]
            pair = visited[t]
            if visited.index(pair) == t:
                self.sums[pair] += self.G
                self.sa_counts[pair] += 1
                self.q_table[pair] = self.sums[pair] / self.sa_counts[pair]
