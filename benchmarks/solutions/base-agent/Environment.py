import numpy as np
class StochasticWindyGridworld:
    def __init__(self, initialize_model=True):
        self.height, self.width = 7, 10
        self.n_states, self.n_actions = 70, 4
        self.winds = (0,0,0,1,1,1,2,2,1,0)
    def reset(self):
        self.x, self.y = 0, 3
        return self.x * 7 + self.y
    def step(self, a):
        dx, dy = [(0,1),(1,0),(0,-1),(-1,0)][a]
        self.x = min(max(self.x + dx, 0), 9)
        self.y = min(max(self.y + dy + self.winds[self.x] * (np.random.rand() < 0.9), 0), 6)
        done = (self.x, self.y) == (7, 3)
        return self.x * 7 + self.y, 100 if done else -1, done
