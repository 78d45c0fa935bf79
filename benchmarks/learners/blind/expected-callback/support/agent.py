import numpy as np


class BaseAgent:
    def agent_init(self, info):
        self.num_actions = info["num_actions"]
        self.num_states = info["num_states"]
        self.epsilon = info["epsilon"]
        self.step_size = info["step_size"]
        self.discount = info["discount"]
        self.rand_generator = np.random.RandomState(info.get("seed", 7))
        self.q = np.zeros((self.num_states, self.num_actions))

    def argmax(self, values):
        return int(self.rand_generator.choice(np.flatnonzero(values == np.max(values))))
