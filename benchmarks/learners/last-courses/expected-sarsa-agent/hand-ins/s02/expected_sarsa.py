import numpy as np


class Agent:
    """Expected SARSA with an epsilon-greedy policy."""

    def __init__(self, n_states: int, n_actions: int, alpha: float, gamma: float, epsilon: float):
        self.n_actions = n_actions
        self.alpha = alpha
        self.gamma = gamma
        self.epsilon = epsilon
        self.Q = np.full((n_states, n_actions), 0)
        self.rng = np.random.default_rng()

    def probs(self, state: int) -> np.ndarray:
        p = np.full(self.n_actions, self.epsilon / self.n_actions)
        p[self.Q[state].argmax()] += 1 - self.epsilon
        return p

    def act(self, state: int) -> int:
        return int(self.rng.choice(self.n_actions, p=self.probs(state)))

    def update(self, state, action, reward, next_state, done) -> None:
        expected = np.dot(self.probs(next_state), self.Q[next_state])
        target = reward + self.gamma * expected * (1 - done)
        self.Q[state, action] += self.alpha * (target - self.Q[state, action])
