import numpy as np
class GridWorld:
    def __init__(self, height=5, width=5):
        self.height, self.width = height, width
        self.num_states, self.num_actions = height * width, 4
        self.goal = self.num_states - 1
    def reset(self):
        self.state = 0
        return self.state
    def sample_action(self):
        return np.random.randint(4)
    def to_cell(self, s):
        return divmod(s, self.width)
    def step(self, action):
        r, c = self.to_cell(self.state)
        dr, dc = [(-1, 0), (0, 1), (1, 0), (0, -1)][action]
        self.state = min(max(r + dr, 0), self.height - 1) * self.width + min(max(c + dc, 0), self.width - 1)
        return self.state, -1, self.state == self.goal
