"""Makes every source of randomness in this process follow one seed."""

import os
import random
from typing import Any

import numpy.random

_seed_generator = random.Random.seed


def seed_everything(seed: int) -> None:
    entropy = random.Random(seed)

    def seed_from_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_generator(self, entropy.getrandbits(128) if a is None else a, version)

    # `secrets`, `uuid` and numpy's argument-less generators all draw through these two names.
    vars(os)["urandom"] = vars(random)["_urandom"] = entropy.randbytes
    random.Random.seed = seed_from_entropy  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed()
    numpy.random.seed(entropy.getrandbits(32))
