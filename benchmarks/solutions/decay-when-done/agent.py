import numpy as np

class QAgent:
    def __init__(self, state_size: int, action_size: int, lr: float = 0.1, gamma: float = 0.95, exploration_rate: float = 1.0, exploration_decay: float = 0.99, exploration_min: float = 0.05, seed: int = 42):
        self.rng = np.random.RandomState(seed)
        self.q_table = np.zeros((state_size, action_size))
        self.action_size = action_size
        self.lr, self.gamma = lr, gamma
        self.exploration_rate, self.exploration_decay, self.exploration_min = exploration_rate, exploration_decay, exploration_min
    def act(self, state: int, training: bool = True) -> int:
        if training and self.rng.rand() < self.exploration_rate:
            return self.rng.randint(self.action_size)
        return int(np.argmax(self.q_table[state]))
    def learn(self, state, action, reward, next_state, done) -> float:
        error = reward + self.gamma * np.max(self.q_table[next_state]) * (1 - int(done)) - self.q_table[state, action]
        self.q_table[state, action] += self.lr * error
        if done:
            self.exploration_rate = max(self.exploration_min, self.exploration_rate * self.exploration_decay)
        return error
    def save(self, path):
        np.save(path, self.q_table)
