"""Keeps the numbers of a record short."""

from typing import Any

import numpy as np

from reference.model import Floats


def stored(table: Floats, digits: int = 6) -> Any:
    """Nested lists with so many significant digits, and None for what is not finite."""
    short = [float(f"{value:.{digits}g}") if np.isfinite(value) else None for value in table.flat]
    return np.array(short, object).reshape(table.shape).tolist()
