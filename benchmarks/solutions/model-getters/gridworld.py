import numpy as np
class GridWorld:
    def __init__(self):
        self._T, self._R = np.ones((9, 9, 4)) / 9, -np.ones((9, 9, 4))
    def get_T(self): return self._T
    def get_R(self): return self._R
    def get_gamma(self): return 0.9
    def get_absorbing(self): return np.arange(9) == 8
    def get_state_size(self): return 9
    def get_action_size(self): return 4
