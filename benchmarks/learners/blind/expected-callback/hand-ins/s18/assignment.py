import numpy as np
from agent import BaseAgent


class ExpectedSarsaAgent(BaseAgent):
    def action_probs(self, state):
        probs = [self.epsilon / self.num_actions for _ in range(self.num_actions)]
        probs[self.argmax(self.q[state])] += 1 - self.epsilon
        return probs

    def agent_start(self, state):
        self.old_state = state
        self.old_action = self.rand_generator.choice(self.num_actions, p=self.action_probs(state))
        return self.old_action

    def agent_step(self, reward, state):
        probs = self.action_probs(state)
        new_action = self.rand_generator.choice(self.num_actions, p=probs)
        self.old_state = state

        # learn
        target = reward + self.discount * np.dot(probs, self.q[state])
        before = self.q[self.old_state, self.old_action]
        self.q[self.old_state, self.old_action] = before + self.step_size * (target - before)

        self.old_action = new_action
        return new_action

    def agent_end(self, reward):
        before = self.q[self.old_state, self.old_action]
        self.q[self.old_state, self.old_action] = before + self.step_size * (reward - before)
