"""Transition matrices: numpy's dense ones for small models, scipy's sparse ones for large."""

from typing import Any

import numpy as np

from reference.model import Floats, Ints

# Up to this many states, dense arithmetic takes less time than importing scipy would.
DENSE_LIMIT = 400


def matrix_of(rows: Ints, columns: Ints, weights: Floats, shape: tuple[int, int]) -> Any:
    """Sum weights into a matrix that has a column for each state."""
    if shape[1] <= DENSE_LIMIT:
        flat = np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1])
        return np.asarray(flat, dtype=float).reshape(shape)
    from scipy.sparse import csr_array

    return csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def fixed_point(matrix: Any, vector: Floats) -> Floats:
    """Solve x = vector + matrix @ x. LinAlgError if that has no single solution."""
    if isinstance(matrix, np.ndarray):
        return np.asarray(np.linalg.solve(np.eye(len(vector)) - matrix, vector), dtype=float)
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    try:
        # A grid's factors are too sparse to gain from the default blocks of columns.
        factors = splu((eye_array(len(vector)) - matrix).tocsc(), relax=1, panel_size=1)
    except RuntimeError as error:
        raise np.linalg.LinAlgError(str(error)) from error
    return np.asarray(factors.solve(vector), dtype=float)


def geometric_sum(matrix: Any, vector: Floats, terms: int) -> Floats:
    """vector + matrix @ vector + matrix @ matrix @ vector + ..., to so many terms."""
    if terms < 0:
        raise ValueError(f"the horizon must be at least 0, not {terms}")
    total = np.zeros(len(vector))
    # Taking two steps as one halves the terms, for the price of one product of matrices.
    while isinstance(matrix, np.ndarray) and terms > len(vector) // 2:
        if terms % 2:
            total = vector + matrix @ total
        matrix, vector, terms = matrix @ matrix, vector + matrix @ vector, terms // 2
    for _ in range(terms):
        total = vector + matrix @ total
    return total
