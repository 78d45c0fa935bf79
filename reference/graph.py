"""Who can reach whom: the questions that decide whether an undiscounted return is finite."""

from collections.abc import Iterable

import numpy as np

from reference.model import Bools, Ints, Model


class Graph:
    """Directed edges between states. Every search takes time in proportion to the edges."""

    def __init__(self, n_states: int, sources: Ints, targets: Ints) -> None:
        self._n_states = n_states
        self._targets: list[int] = targets[np.argsort(sources, kind="stable")].tolist()
        self._first: list[int] = [0, *np.bincount(sources, minlength=n_states).cumsum().tolist()]

    def distances(self, origins: Bools) -> Ints:
        """The fewest edges from any origin to each state, or -1 where there is no way."""
        distances = [-1] * self._n_states
        self._search(np.flatnonzero(origins).tolist(), distances)
        return np.array(distances)

    def spread(self, origins: Bools) -> Bools:
        """The origins and all that they lead to."""
        return self.distances(origins) >= 0 if origins.any() else origins

    def roots(self, among: Bools) -> Bools:
        """As few states as possible that lead to all of `among`, which no edge may enter."""
        # A search can be overtaken only by a later one, so a second pass in reverse order
        # starts from just those states that nothing else leads to.
        candidates = self._cover(np.flatnonzero(among).tolist())
        roots = np.zeros(self._n_states, dtype=bool)
        roots[self._cover(reversed(candidates))] = True
        return roots

    def _cover(self, states: Iterable[int]) -> list[int]:
        distances, origins = [-1] * self._n_states, []
        for state in states:
            if distances[state] < 0:
                origins.append(state)
                self._search([state], distances)
        return origins

    def _search(self, queue: list[int], distances: list[int]) -> None:
        targets, first = self._targets, self._first
        for state in queue:
            distances[state] = 0
        for state in queue:
            for target in targets[first[state] : first[state + 1]]:
                if distances[target] < 0:
                    distances[target] = distances[state] + 1
                    queue.append(target)


def edges(model: Model, actions: Bools) -> tuple[Ints, Ints]:
    """The (state, next state) pairs along which the given actions can continue an episode."""
    possible = (model.continuing > 0) & actions[:, :, None]
    return np.flatnonzero(possible) // possible[0].size, model.next_state[possible]
