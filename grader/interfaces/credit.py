"""The right method earns the result too, so that a right learner never loses points to luck."""

from collections.abc import Iterable

from grader.core.records import Record


def by_method(
    record: Record, checks: Iterable[str], otherwise: float, also: Iterable[str] = ()
) -> dict[str, float]:
    """The credit for each check, of which the last is the result and the others are measures.

    The result is earned by passing them and the measures in `also`, or else is worth `otherwise`.
    """
    *methods, result = checks
    earned = all(record.measures.get(name) for name in (*methods, *also))
    passed = {name: record.measures.get(name, 0.0) for name in methods}
    return passed | {result: 1.0 if earned else otherwise}
