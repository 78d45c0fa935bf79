import numpy as np


class Sarsa:
    def __init__(self, settings):
        self.alpha = settings["alpha"]
        self.gamma = settings["gamma"]
        self.epsilon = settings["epsilon"]
        self.weights = np.zeros((settings["states"], settings["actions"]), dtype=float)

    def epsilon_greedy(self, state):
        q_s = self.weights[state]
        if np.random.random() > self.epsilon:
            return int(np.argmax(q_s))
        return int(np.random.choice(len(q_s)))

    def backup(self, estimate):
        index = self.lastState, self.lastAction
        self.weights[index] = self.alpha * estimate + (1 - self.alpha) * self.weights[index]

    def start(self, state):
        self.lastState = state
        self.lastAction = self.epsilon_greedy(state)
        return self.lastAction

    def step(self, reward, state):
        nextAction = self.epsilon_greedy(state)
        self.backup(reward + self.gamma * self.weights[state, nextAction])
        self.lastState = state
        self.lastAction = nextAction
        return self.epsilon_greedy(state)

    def finish(self, reward):
        self.backup(reward)
