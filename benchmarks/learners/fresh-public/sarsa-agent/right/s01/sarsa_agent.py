import random
from collections import defaultdict


# SARSA agent learns every time step from the sample <s, a, r, s', a'>
class SarsaAgent:
    def __init__(self, env, learning_rate, discount_factor, epsilon):
        self.env = env
        self.actions = list(range(env.action_space.n))
        self.learning_rate = learning_rate
        self.discount_factor = discount_factor
        self.epsilon = epsilon
        self.Q = defaultdict(lambda: [0.0] * len(self.actions))

    def learn(self, state, action, reward, next_state, next_action):
        current_q = self.Q[state][action]
        next_q = self.Q[next_state][next_action]
        new_q = current_q + self.learning_rate * (reward + self.discount_factor * next_q - current_q)
        self.Q[state][action] = new_q

    def get_action(self, state):
        if random.random() < self.epsilon:
            return random.choice(self.actions)
        return self.arg_max(self.Q[state])

    def arg_max(self, state_action):
        max_index_list = []
        max_value = state_action[0]
        for index, value in enumerate(state_action):
            if value > max_value:
                max_index_list = [index]
                max_value = value
            elif value == max_value:
                max_index_list.append(index)
        return random.choice(max_index_list or self.actions)

    def train(self, episodes):
        state, _ = self.env.reset()
        for episode in range(episodes):
            action = self.get_action(state)
            while True:
                next_state, reward, done, cut, _ = self.env.step(action)
                next_action = self.get_action(next_state)
                self.learn(state, action, reward, next_state, next_action)
                state, action = next_state, next_action
                if done or cut:
                    break
            state, _ = self.env.reset()
