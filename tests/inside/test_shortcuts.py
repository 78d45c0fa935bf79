"""numpy's own functions are the judge of the shortcuts."""

import itertools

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


@pytest.mark.parametrize(
    ("quick", "theirs"), [(shortcuts.quick_max, np.max), (shortcuts.quick_argmax, np.argmax)]
)
def test_a_shortcut_gives_what_numpy_gives(quick, theirs):
    ours = quick(theirs)
    for row in ROWS:
        for arguments, keywords in ((row,), {}), ((row, 0), {}), ((row,), {"axis": -1}):
            assert outcome(ours, *arguments, **keywords) == outcome(theirs, *arguments, **keywords)
        assert outcome(ours, a=row) == outcome(theirs, a=row)


def test_a_choice_is_numpys_own_from_the_same_random_numbers():
    ours = shortcuts.quick_choice(np.random.RandomState(1))
    theirs = np.random.RandomState(1).choice
    options = [*ROWS, 4, np.int64(4), np.arange(4), 1, 0, -2, True, 4.0, "abcd", 2**40]
    chances = [None, [0.1, 0.0, 0.6, 0.3], np.array([0.0, 0.7, 0.3, 0.0]), [np.float64(0.25)] * 4]
    chances += [np.full(4, 0.25, np.float32), [1, 0, 0, 0], [0.5, 0.5], [0.3] * 4, [np.nan] * 4]
    chances += [[1.5, -0.5, 0.0, 0.0], np.full((4, 1), 0.25), [0.25, 0.25, 0.25, 0.25 + 1e-8], 1.0]
    for a, p, size in itertools.product(options, chances, [None] * 12 + [1]):
        assert outcome(ours, a, size, p=p) == outcome(theirs, a, size, p=p)
