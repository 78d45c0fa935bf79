import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class CountingAgent:
    actions: list
    discount: float
    epsilon: float
    seen: Counter = field(default_factory=Counter)
    estimates: dict = field(default_factory=lambda: defaultdict(float))

    def get_qvalue(self, state, action):
        return self.estimates[state, action]

    def get_action(self, state):
        if random.random() < self.epsilon:
            return random.choice(self.actions)
        return max(self.actions, key=lambda a: (self.get_qvalue(state, a), random.random()))

    def observe(self, state, action, reward, successor, is_final):
        key = (state, action)
        self.seen[key] += 1
        rate = 1 / self.seen[key]
        ahead = 0.0 if is_final else max(self.get_qvalue(successor, a) for a in self.actions)
        self.estimates[state, action] += rate * (reward + self.discount * ahead - self.get_qvalue(state, action))
