"""Reads the model once into numpy arrays, and evaluates a policy by solving its equations."""

import numpy as np
from kuimaze2 import Action


class Matrices:
    def __init__(self, env, gamma, epsilon):
        self.states, self.epsilon = env.get_states(), epsilon
        number = {state: i for i, state in enumerate(self.states)}
        self.reward = np.array([env.get_reward(state) for state in self.states])
        self.discounted = np.zeros((len(Action), len(number), len(number)))
        for state in env.get_non_terminal_states():
            for action in Action:
                for successor, p in env.get_next_states_and_probs(state, action):
                    self.discounted[action, number[state], number[successor]] += gamma * p

    def as_dict(self, actions):
        return dict(zip(self.states, actions, strict=True))


class ValueIterationAgent(Matrices):
    def find_policy(self):
        values = np.zeros(len(self.states))
        while True:
            q = self.reward + self.discounted @ values
            if np.abs(q.max(axis=0) - values).max() <= self.epsilon:
                return self.as_dict(q.argmax(axis=0))
            values = q.max(axis=0)


class PolicyIterationAgent(Matrices):
    def find_policy(self):
        rows = np.arange(len(self.states))
        policy = np.zeros_like(rows)
        while True:
            values = np.linalg.solve(np.eye(len(rows)) - self.discounted[policy, rows], self.reward)
            q = self.reward + self.discounted @ values
            better = q.max(axis=0) > values + 1e-9
            if not better.any():
                return self.as_dict(policy)
            policy[better] = q.argmax(axis=0)[better]
