"""Tells a count that luck explains from one that it does not."""

import math

import numpy as np

from reference.model import Bools, Floats

_FALSE_ALARM = 1e-7


def is_beyond_luck(happened: Bools, chances: Floats) -> bool:
    """Whether events with these chances happened too often or too seldom.

    This is Bernstein's bound, which unlike a normal approximation also holds for few or rare
    events: of counts that do follow their chances, it rejects about one in ten million at most.
    """
    level = math.log(2 / _FALSE_ALARM)
    variance = float(np.sum(chances * (1 - chances)))
    margin = level / 3 + math.sqrt((level / 3) ** 2 + 2 * level * variance)
    return abs(int(happened.sum()) - float(chances.sum())) > margin
