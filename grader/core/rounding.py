"""Keeps numbers short: those of a record, and points that must still add up."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from reference.model import Floats


def stored(table: Floats, digits: int = 6) -> Any:
    """Nested lists with so many significant digits, and None for what is not finite."""
    values, form = table.ravel().tolist(), f".{digits}g"
    short = [float(format(value, form)) if math.isfinite(value) else None for value in values]
    return np.array(short, object).reshape(table.shape).tolist()


def apportioned(amounts: Sequence[float], total: float | None = None) -> list[float]:
    """The amounts in whole cents, adding up to `total`, or else to their own sum, halves up."""
    exact = [round(100 * amount, 7) for amount in amounts]
    cents = [math.floor(amount) for amount in exact]
    wanted = math.floor(round(math.fsum(exact) if total is None else 100 * total, 7) + 0.5)
    by_remainder = sorted(range(len(exact)), key=lambda index: cents[index] - exact[index])
    for index in by_remainder[: max(wanted - sum(cents), 0)]:
        cents[index] += 1
    return [amount / 100 for amount in cents]
