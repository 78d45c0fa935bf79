"""Drawing from a model one step at a time, with plain lists and one random number a draw."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate

from reference.model import Model

Outcome = tuple[int, float, bool]
"""(next_state, reward, terminated)"""
Uniform = Callable[[], float]
"""A source of numbers in [0, 1), such as `rng.random`."""


class Lottery:
    """Draws an index with the given probabilities."""

    def __init__(self, probabilities: list[float], random: Uniform) -> None:
        self._bounds, self._random = _bounds(probabilities), random

    def draw(self) -> int:
        return bisect(self._bounds, self._random())


class Sampler:
    """Starts episodes and takes steps. It keeps no position: the caller holds the state."""

    def __init__(self, model: Model, random: Uniform) -> None:
        self._model, self._random = model, random
        self._start = Lottery(model.start.tolist(), random)
        # Filled on a state's first visit, so that a short run on a large model stays cheap.
        self._rows: list[list[tuple[list[float], list[Outcome]]]] = [[]] * model.n_states

    def reset(self) -> int:
        """Draw a start state."""
        return self._start.draw()

    def step(self, state: int, action: int) -> Outcome:
        """Draw the outcome of an allowed action."""
        bounds, outcomes = (self._rows[state] or self._load(state))[action]
        return outcomes[bisect(bounds, self._random())]

    def _load(self, state: int) -> list[tuple[list[float], list[Outcome]]]:
        model = self._model
        columns = (model.probability, model.next_state, model.reward, model.terminated)
        self._rows[state] = [
            (_bounds(chances), list(zip(*outcomes, strict=True)))
            for chances, *outcomes in zip(*(c[state].tolist() for c in columns), strict=True)
        ]
        return self._rows[state]


def _bounds(probabilities: list[float]) -> list[float]:
    """Where each index's share of [0, 1) ends. The last possible index takes up any rounding."""
    sums = list(accumulate(probabilities))
    return sums[: sums.index(sums[-1])]
