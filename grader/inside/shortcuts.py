"""Quicker ways through three functions of numpy that learners call at every step.

On four numbers, numpy spends most of such a call on finding out what it was given. A shortcut gives
exactly numpy's result, from the same random numbers. Any unusual call takes the usual way.
"""

import functools
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

_PLAIN = np.ndarray, list
_FLOATS = {float, np.float64}
_MOST_CHANCES = 32
_SUM_TOLERANCE = 1e-9
"""Less than numpy's own, so that numpy decides every doubtful case."""


def install() -> None:
    vars(np).update(max=quick_max(np.max), amax=quick_max(np.amax), argmax=quick_argmax(np.argmax))
    vars(np.random)["choice"] = quick_choice(np.random.mtrand._rand)


def quick_max(usual: Callable[..., Any]) -> Callable[..., Any]:
    return _for_a_row(usual, lambda row: np.maximum.reduce(row, None))


def quick_argmax(usual: Callable[..., Any]) -> Callable[..., Any]:
    return _for_a_row(usual, lambda row: np.asarray(row).argmax())


def quick_choice(generator: np.random.RandomState) -> Callable[..., Any]:
    """For one draw. numpy has promised never to change how a `RandomState` makes it."""

    def choice(a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
        options = np.asarray(a) if type(a) in _PLAIN else None
        if options is None:
            count = int(a) if type(a) is int or isinstance(a, np.int64) else 0
        else:
            count = len(options) if options.ndim == 1 else 0
        if size is None and replace is True and 0 < count < 2**31:
            index = generator.randint(count) if p is None else _weighted(generator, p, count)
            if index is not None:
                return index if options is None else options[index]
        return generator.choice(a, size, replace, p)

    choice.__module__, choice.__qualname__ = "numpy.random", "choice"
    return choice


def _for_a_row(usual: Callable[..., Any], direct: Callable[[Any], Any]) -> Callable[..., Any]:
    @functools.wraps(usual)
    def function(*arguments: Any, **keywords: Any) -> Any:
        if len(arguments) == 1 and not keywords and type(arguments[0]) in _PLAIN:
            return direct(arguments[0])
        return usual(*arguments, **keywords)

    return function


def _weighted(generator: np.random.RandomState, p: Any, count: int) -> int | None:
    """None, with no number drawn, unless `p` is plainly a distribution over `count` options."""
    chances = p.tolist() if type(p) is np.ndarray and p.dtype == float else p
    if type(chances) is not list or not len(chances) == count <= _MOST_CHANCES:
        return None
    if not _FLOATS.issuperset(map(type, chances)):
        return None
    sums = list(accumulate(chances))
    if not (min(chances) >= 0 and abs(sums[-1] - 1) < _SUM_TOLERANCE):
        return None
    draw, index = generator.random_sample(), 0
    while sums[index] / sums[-1] <= draw:
        index += 1
    return index
