import numpy as np
from agent import BaseAgent


class ExpectedSarsaAgent(BaseAgent):
    def state_value(self, state):
        # eps of the time it's uniform, otherwise it's the max
        return self.epsilon * np.mean(self.q[state]) + (1 - self.epsilon) * np.max(self.q[state])

    def move_towards(self, target):
        self.q[self.memory] += self.step_size * (target - self.q[self.memory])

    def choose(self, state):
        explore = self.rand_generator.rand() < self.epsilon
        return self.rand_generator.randint(self.num_actions) if explore else self.argmax(self.q[state])

    def agent_start(self, state):
        action = self.choose(state)
        self.memory = (state, action)
        return action

    def agent_step(self, reward, state):
        action = self.choose(state)
        self.move_towards(reward + self.discount * self.state_value(state))
        self.memory = (state, action)
        return action

    def agent_end(self, reward):
        self.move_towards(reward)
