"""Who can reach whom: the questions that decide whether an undiscounted return is finite."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from reference.matrices import DENSE_LIMIT, matrix_of
from reference.model import Bools, Ints, Model


class Graph:
    """Directed edges between states."""

    def __init__(self, n_states: int, sources: Ints, targets: Ints) -> None:
        self._n_states, self._sources, self._targets = n_states, sources, targets

    def distances(self, origins: Bools) -> Ints:
        """The fewest edges from any origin to each state, or -1 where there is no way."""
        if self._n_states > DENSE_LIMIT and origins.any():
            return self._distances_by_scipy(origins)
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

    @cached_property
    def _adjacency(self) -> tuple[list[int], list[int]]:
        """The targets in order of source, and where each source's begin."""
        ends = np.bincount(self._sources, minlength=self._n_states).cumsum()
        return self._targets[np.argsort(self._sources)].tolist(), [0, *ends.tolist()]

    def _distances_by_scipy(self, origins: Bools) -> Ints:
        from scipy.sparse.csgraph import dijkstra

        shape = (self._n_states, self._n_states)
        matrix = matrix_of(self._sources, self._targets, np.ones(len(self._sources)), shape)
        found = dijkstra(matrix, indices=np.flatnonzero(origins), unweighted=True, min_only=True)
        return np.where(np.isinf(found), -1, found).astype(np.intp)

    def _cover(self, states: Iterable[int]) -> list[int]:
        distances, origins = [-1] * self._n_states, []
        for state in states:
            if distances[state] < 0:
                origins.append(state)
                self._search([state], distances)
        return origins

    def _search(self, queue: list[int], distances: list[int]) -> None:
        targets, first = self._adjacency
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
