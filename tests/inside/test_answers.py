import math
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest

from grader.inside.crash import BadAnswer, MissingEntry
from grader.inside.drivers.answers import entry, numbers

TABLE = [[0.0, 0.0], [1.0, -2.0], [0.0, 0.0]]


@pytest.mark.parametrize(
    "value",
    [
        TABLE,
        np.array(TABLE, np.float32),
        np.array(TABLE, int),
        ((0, 0), np.array([1, -2]), [np.float32(0), np.int64(0)]),
        {1: [1, -2]},
        {np.int64(1): {0: 1, 1: -2}},
        {(1, 0): 1, (1, np.int64(1)): -2},
        defaultdict(float, {(1, 0): 1, (1, 1): -2}),
        defaultdict(lambda: np.zeros(2), {1: np.array([1, -2])}),
    ],
)
def test_every_form_of_a_table_reads_the_same(value):
    read = numbers(value, (3, 2))
    assert read == TABLE
    assert {type(number) for row in read for number in row} == {float}


def test_a_default_other_than_zero_is_kept():
    assert numbers(defaultdict(lambda: 7, {0: 1}), (2,)) == [1, 7]


def test_what_is_not_finite_is_kept():
    first, *rest = numbers([math.nan, -math.inf, 10**400], (3,))
    assert math.isnan(first)
    assert rest == [-math.inf, math.inf]


@pytest.mark.parametrize(
    ("value", "seen"),
    [
        (None, "it is None"),
        (np.zeros((2, 3)), "it has the shape (2, 3)"),
        ((TABLE, [0, 1, 0]), "it is a value of type tuple of length 2"),
        ([[0, 0], [1, "2"], [0, 0]], "entry [1][1] is a value of type str"),
        ({3: [0, 0]}, "it has the key 3, outside 0 to 2"),
    ],
)
def test_anything_else_says_what_was_seen_and_expected(value, seen):
    with pytest.raises(BadAnswer) as raised:
        numbers(value, (3, 2))
    assert str(raised.value) == f"Expected numbers in the shape (3, 2), but {seen}."


def test_an_entry_must_be_callable():
    assert entry(SimpleNamespace(learn=len), "learn") is len
    for module in (SimpleNamespace(), SimpleNamespace(learn=3)):
        with pytest.raises(MissingEntry):
            entry(module, "learn")
