"""Notes where in the student's code each step is taken, which tells tests from training."""

from grader.inside import crash, wire
from grader.inside.stepper import Stepper


def noted(stepper: Stepper) -> list[int]:
    """A list that gains a number at every step: the same one for the same chain of calls."""
    numbers: dict[tuple[crash.Place, ...], int] = {}
    callers: list[int] = []

    def note(state: int, action: int) -> None:
        callers.append(numbers.setdefault(tuple(crash.stack()), len(numbers)) % wire.MAX_CALLERS)

    stepper.observe(note)
    return callers
