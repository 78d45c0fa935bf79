import numpy as np


class BaseAgent:
    """Shared by my SARSA and Q-learning agents."""

    def __init__(self, env, step_size, epsilon, discount):
        self.env = env
        self.step_size = step_size
        self.epsilon = epsilon
        self.discount = discount
        self.num_actions = env.action_space.n
        self.Q = np.zeros((env.observation_space.n, self.num_actions))

    def select(self, state):
        if np.random.rand() < self.epsilon:
            return np.random.randint(self.num_actions)
        row = self.Q[state]
        return np.random.choice(np.flatnonzero(row == row.max()))


class SarsaAgent(BaseAgent):
    def __init__(self, env, alpha, gamma, epsilon):
        super().__init__(env, alpha, epsilon, gamma)

    def play_episode(self):
        self.prev_state, _ = self.env.reset()
        self.prev_action = self.select(self.prev_state)
        done = timeout = False
        while not (done or timeout):
            state, reward, done, _ = self.env.step(self.prev_action)
            action = self.select(state)
            key = (self.prev_state, self.prev_action)
            target = reward + (0 if done else self.discount * self.Q[state, action])
            self.Q[key] += self.step_size * (target - self.Q[key])
            self.prev_state = state
            self.prev_action = action

    def train(self, num_episodes):
        for _ in range(num_episodes):
            self.play_episode()
