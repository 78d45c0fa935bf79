"""Quick tests of a submission, by which the search for a fix tells how near to right it is."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from grader.sandbox.trial import Trial


class Aspect(IntEnum):
    """What is wrong first. Each is judged only once those before it are right."""

    CRASH = 0
    ENDLESS = 1
    ANSWER = 2
    EPISODES = 3
    UPDATE = 4
    CHOICE = 5
    NOTHING = 6


class Score(NamedTuple):
    aspect: Aspect
    progress: float = 0.0
    """Compares programs that fail in the same aspect, from 0 to 1."""


CLEARED, NO_ANSWER = Score(Aspect.NOTHING), Score(Aspect.ANSWER)


class Hurdle(NamedTuple):
    """One test, usually of one run. Nothing in it is hidden."""

    attempt: Callable[[Trial], Score]
    """A run that fails gives `NO_ANSWER`. The search looks at the failure itself."""
    lines: int
    """More than right code usually executes in a run."""
    is_simplified: bool = False
    """It leaves out a part of the algorithm, so that one bug can be fixed while another remains."""
    is_like_the_next: bool = False
    """Its runs are so like those of the next hurdle that a fix should change no value in them."""
    is_measured: bool = True
    """Whether `Interface.measure` makes the same test."""
    is_coarse: bool = False
    """It tells only which check fails. That is enough to find a slip, but not to guess at lines."""
