"""Lets `np.max` and `np.argmax` of a plain row go straight to the code that does the work.

A learner calls them at every step. On four numbers, numpy spends most of such a call on finding
out what it was given. The result is numpy's own, and any other call takes the usual way.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

_PLAIN = np.ndarray, list


def _largest(row: Any) -> Any:
    return np.maximum.reduce(row, None)


def _place_of_largest(row: Any) -> Any:
    return np.asarray(row).argmax()


SHORTCUTS: dict[str, Callable[[Any], Any]] = {
    "max": _largest,
    "amax": _largest,
    "argmax": _place_of_largest,
}


def install() -> None:
    for name in SHORTCUTS:
        setattr(np, name, with_shortcut(name))


def with_shortcut(name: str) -> Callable[..., Any]:
    usual, direct = getattr(np, name), SHORTCUTS[name]

    @functools.wraps(usual)
    def function(*arguments: Any, **keywords: Any) -> Any:
        if len(arguments) == 1 and not keywords and type(arguments[0]) in _PLAIN:
            return direct(arguments[0])
        return usual(*arguments, **keywords)

    return function
