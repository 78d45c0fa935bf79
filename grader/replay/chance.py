"""Tells a count that luck explains from one that it does not."""

import math

import numpy as np

from reference.model import Bools, Floats

FALSE_ALARM = 1e-7


def is_beyond_luck(happened: Bools, chances: Floats) -> bool:
    """Whether events with these chances happened too often or too seldom."""
    return any_beyond_luck(happened[:, None], chances[:, None], np.ones((1, len(chances))))


def any_beyond_luck(happened: Bools, chances: Floats, groups: Floats) -> bool:
    """The same for each column of events, within each group: a row with 1 for its members.

    This is Bernstein's bound, which unlike a normal approximation also holds for few or rare
    events: of counts that do follow their chances, it rejects about one in ten million at most.
    """
    level = math.log(2 / FALSE_ALARM)
    variance = groups @ (chances * (1 - chances))
    margin = level / 3 + np.sqrt((level / 3) ** 2 + 2 * level * variance)
    return bool((np.abs(groups @ (happened - chances)) > margin).any())
