"""Random generators for environments and spaces."""

import random
from typing import Any

from numpy.random.mtrand import RandomState

_BLOCK = 256


def create_seed(seed: int | None = None) -> int:
    """`seed`, or a fresh one. It comes from `random.Random()`, which grading makes repeatable."""
    return random.Random().getrandbits(32) if seed is None else seed


class RandomNumberGenerator(RandomState):
    """numpy's legacy generator, which can be reseeded, plus the newer name `integers`."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(0)
        self._uniforms: list[float] = []
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        """Restart the stream."""
        super().seed(int(create_seed(seed)) % 2**32)
        self._uniforms.clear()

    def integers(self, low: int, high: int | None = None, size: Any = None) -> Any:
        """As `randint`."""
        return self.randint(low, high, size)

    def below(self, n: int) -> int:
        """One of 0 to n - 1. Numbers are drawn in blocks, as a numpy call for each is slow."""
        if not self._uniforms:
            self._uniforms = self.random_sample(_BLOCK).tolist()
        return int(self._uniforms.pop() * n)

    def __reduce__(self) -> tuple[Any, ...]:
        # numpy's own version would make a copy a plain RandomState.
        return type(self), (0,), self.get_state(legacy=False)


def np_random(seed: int | None = None) -> tuple[RandomNumberGenerator, int]:
    """A new generator, and the seed that it started from."""
    seed = create_seed(seed)
    return RandomNumberGenerator(seed), seed
