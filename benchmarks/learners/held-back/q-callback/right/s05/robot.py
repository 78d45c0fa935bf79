import numpy as np


class Robot:
    def __init__(self, num_states, num_actions, alpha, gamma, rar, radr):
        self._n = num_actions
        self._alpha = alpha
        self._gamma = gamma
        self._rar = rar
        self._radr = radr
        self._table = np.zeros((num_states, num_actions))
        self._last = None

    def _next_move(self, s, rar):
        if np.random.random() < rar:
            move = np.random.randint(self._n)
        else:
            move = self._table[s].argmax()
        self._last = (s, move)
        return move

    def begin(self, s):
        return self._next_move(s, self._rar)

    def respond(self, s_prime, r):
        s, a = self._last
        later = self._gamma * self._table[s_prime, self._table[s_prime].argmax()]
        self._table[s, a] = (1 - self._alpha) * self._table[s, a] + self._alpha * (r + later)
        rar = self._rar = self._rar * self._radr
        return self._next_move(s_prime, rar)
