"""A `kui-mdp` submission that reads the model once and then sweeps arrays, so it is quick."""

import numpy as np
from kuimaze2 import Action


class Planner:
    def __init__(self, env, gamma, epsilon):
        self.states, self.gamma, self.epsilon = env.get_non_terminal_states(), gamma, epsilon
        number = {state: n for n, state in enumerate(env.get_states())}
        outcomes = [
            outcome
            for state in self.states
            for action in Action
            for outcome in env.get_next_states_and_probs(state, action)
        ]
        shape = len(self.states), len(Action), -1
        self.next_state = np.reshape([number[state] for state, _ in outcomes], shape)
        self.probability = np.reshape([probability for _, probability in outcomes], shape)
        self.rows = np.array([number[state] for state in self.states])
        self.values = np.array([env.get_reward(state) for state in number])
        self.reward = self.values[self.rows, None]

    def q(self):
        return self.reward + self.gamma * (self.probability * self.values[self.next_state]).sum(2)

    def sweep_until_settled(self, new_values):
        while np.abs((values := new_values()) - self.values[self.rows]).max() > self.epsilon:
            self.values[self.rows] = values

    def policy(self, actions):
        return dict(zip(self.states, map(Action, actions.tolist()), strict=True))


class ValueIterationAgent(Planner):
    def find_policy(self):
        self.sweep_until_settled(lambda: self.q().max(axis=1))
        return self.policy(self.q().argmax(axis=1))


class PolicyIterationAgent(Planner):
    def find_policy(self):
        every, actions = np.arange(len(self.states)), np.zeros(len(self.states), int)
        while True:
            self.sweep_until_settled(lambda: self.q()[every, actions])
            q = self.q()
            if not (better := q.max(axis=1) > q[every, actions] + 1e-9).any():
                return self.policy(actions)
            actions[better] = q.argmax(axis=1)[better]
