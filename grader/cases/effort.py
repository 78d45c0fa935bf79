"""Bounds the search for a generated maze by counting its work, so that load never changes the end.

A unit is one to two microseconds on the machine of docs/performance.md. Work is counted before
it is done, and only inside `limited`.
"""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from reference.matrices import DENSE_LIMIT

USUAL = 2_500_000

_left: ContextVar[float] = ContextVar("effort left", default=float("inf"))


class UsedUp(Exception):
    """The next piece of work would pass the limit."""


@contextlib.contextmanager
def limited(units: float) -> Iterator[None]:
    token = _left.set(units)
    try:
        yield
    finally:
        _left.reset(token)


def spend(units: float) -> None:
    """A step of one of the reference's learners is about one unit."""
    if units > _left.get():
        raise UsedUp
    _left.set(_left.get() - units)


def spend_on_drawing(cells: int) -> None:
    spend(300 + 6 * cells)


def spend_on_solving(states: int, times: float = 1) -> None:
    by_size = 8 * states + states**2 / 16 if states <= DENSE_LIMIT else 3000 + 7 * states
    spend(times * (600 + by_size))


def spend_on_evaluating(states: int, horizon: int) -> None:
    spend(60 + states**2 / 32 if states <= DENSE_LIMIT else 300 + horizon * (3 + states / 600))
