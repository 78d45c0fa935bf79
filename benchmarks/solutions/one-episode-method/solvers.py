from abc import ABC, abstractmethod
import numpy as np

class Solver(ABC):
    def __init__(self, env, options):
        self.env, self.options = env, options
        self.Q = np.zeros((env.observation_space.n, env.action_space.n))
    @abstractmethod
    def train_episode(self): ...
    def epsilon_greedy(self, state):
        p = np.ones(self.env.action_space.n) * self.options.epsilon / self.env.action_space.n
        p[np.argmax(self.Q[state])] += 1 - self.options.epsilon
        return p

class Sarsa(Solver):
    def train_episode(self):
        state, _ = self.env.reset()
        n = self.env.action_space.n
        action = np.random.choice(n, p=self.epsilon_greedy(state))
        for _ in range(self.options.steps):
            next_state, reward, done, cut, _ = self.env.step(action)
            next_action = np.random.choice(n, p=self.epsilon_greedy(next_state))
            self.Q[state, action] += self.options.alpha * (reward + self.options.gamma * self.Q[next_state, next_action] - self.Q[state, action])
            if done or cut:
                break
            state, action = next_state, next_action
