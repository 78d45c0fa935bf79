import numpy as np


class SarsaAgent:
    def agent_init(self, info):
        self.num_actions = info["num_actions"]
        self.epsilon = info["epsilon"]
        self.step_size = info["step_size"]
        self.discount = info["discount"]
        self.rand_generator = np.random.RandomState(info.get("seed", 0))
        self.q = np.zeros((info["num_states"], self.num_actions))

    def select(self, state):
        if self.rand_generator.rand() < self.epsilon:
            return self.rand_generator.randint(self.num_actions)
        row = self.q[state, :]
        return self.rand_generator.choice(np.flatnonzero(row == row.max()))

    def agent_start(self, state):
        action = self.select(state)
        self.prev_state = state
        self.prev_action = action
        return action

    def agent_step(self, reward, state):
        action = self.select(state)
        ### START CODE HERE ###
        old = self.q[self.prev_state, self.prev_action]
        target = reward + self.discount * np.max(self.q[state, :])
        self.q[self.prev_state, self.prev_action] = old + self.step_size * (target - old)
        ### END CODE HERE ###
        self.prev_state = state
        self.prev_action = action
        return action

    def agent_end(self, reward):
        old = self.q[self.prev_state, self.prev_action]
        self.q[self.prev_state, self.prev_action] = old + self.step_size * reward
