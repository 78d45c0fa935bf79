"""numpy's own functions are the judge of the shortcuts."""

import numpy as np
import pytest

from grader.inside import shortcuts

ROWS = [
    [0.5, 2.0, 2.0, -1.0],
    [1, True, 0],
    [np.float32(1), np.nan, 3],
    [[1, 5], [7, 2]],
    [[1], [2, 3]],
    [],
    ["up", "down"],
    [None, 1],
    (1, 2),
    {0: 1.0, 1: 2.0},
    np.array([-np.inf, -np.inf], np.float32),
    np.arange(6).reshape(2, 3).T,
    np.array(4),
    np.zeros(0),
    np.ma.array([1, 9, 3], mask=[0, 1, 0]),
]


def outcome(function, *arguments, **keywords):
    try:
        return repr(function(*arguments, **keywords))
    except (TypeError, ValueError) as error:
        return repr(error)


@pytest.mark.parametrize("name", shortcuts.SHORTCUTS)
def test_a_shortcut_gives_what_numpy_gives(name):
    ours, theirs = shortcuts.with_shortcut(name), getattr(np, name)
    for row in ROWS:
        for arguments, keywords in ((row,), {}), ((row, 0), {}), ((row,), {"axis": -1}):
            assert outcome(ours, *arguments, **keywords) == outcome(theirs, *arguments, **keywords)
        assert outcome(ours, a=row) == outcome(theirs, a=row)
