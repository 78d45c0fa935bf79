"""Advice for a planner that does not finish."""

from grader.core.records import Failure
from grader.findings.naming import Mistake

TIES = Mistake(
    "tied-actions-alternate",
    "Your policy iteration never ends when two actions are equally good, because they take turns "
    "for ever. On the same world without such ties, your code finishes.",
    "Change a state's action only if the new one is better by more than a tiny amount, such as "
    "1e-9. Rounding errors make each of two equal actions look better in turn.",
    context="planning",
)
_HINT = (
    "Check the loop that waits for the values to settle: the largest change must start from 0 in "
    "each sweep, and values settle only if each outcome is multiplied by its probability and by "
    "gamma."
)


def advised(failure: Failure, hint: str = _HINT) -> Failure:
    """A planner has no episodes, so the usual advice for a run that does not end does not fit."""
    return failure.but(hint=hint) if failure.status == "timeout" else failure
