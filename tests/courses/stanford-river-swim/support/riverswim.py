import numpy as np


class RiverSwim:
    """Action 0 drifts left to a small reward. Action 1 swims right, against the current."""

    def __init__(self, current, seed=1234):
        back = {"WEAK": 0.05, "MEDIUM": 0.15, "STRONG": 0.25}[current]
        self.rng = np.random.default_rng(seed)
        self.R, self.T = np.zeros((6, 2)), np.zeros((6, 2, 6))
        self.R[0, 0], self.R[5, 1] = 0.005, 1
        for s in range(6):
            self.T[s, 0, max(s - 1, 0)] = 1
            self.T[s, 1, max(s - 1, 0)] += back
            self.T[s, 1, s] += 0.6
            self.T[s, 1, min(s + 1, 5)] += 0.4 - back

    def get_model(self):
        return self.R.copy(), self.T.copy()
