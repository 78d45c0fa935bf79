import numpy as np


class SarsaAgent:
    def agent_init(self, agent_info):
        self.num_actions = agent_info["num_actions"]
        self.epsilon = agent_info["epsilon"]
        self.step_size = agent_info["step_size"]
        self.discount = agent_info["discount"]
        self.rng = np.random.RandomState()
        self.q = np.zeros((agent_info["num_states"], self.num_actions))

    def argmax(self, q_values):
        top = float("-inf")
        ties = []
        for i in range(len(q_values)):
            if q_values[i] > top:
                top = q_values[i]
            if q_values[i] == top:
                ties.append(i)
        return self.rng.choice(ties)

    def select(self, state):
        if self.rng.rand() < self.epsilon:
            return self.rng.randint(self.num_actions)
        return self.argmax(self.q[state, :])

    def agent_start(self, state):
        self.prev_state = state
        self.prev_action = self.select(state)
        return self.prev_action

    def agent_step(self, reward, state):
        action = self.select(state)
        ps, pa = self.prev_state, self.prev_action
        self.q[ps, pa] += self.step_size * (reward + self.discount * self.q[state, action] - self.q[ps, pa])
        self.prev_action = action
        return action

    def agent_end(self, reward):
        ps, pa = self.prev_state, self.prev_action
        self.q[ps, pa] += self.step_size * (reward - self.q[ps, pa])
