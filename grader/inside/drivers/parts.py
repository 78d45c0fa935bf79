"""For the interfaces whose `learn` returns several things at once."""

from typing import Any

from grader.inside.crash import BadAnswer


def split(returned: Any, *names: str) -> tuple[Any, ...]:
    """One value for each name, or raise `BadAnswer`."""
    if not isinstance(returned, tuple | list) or len(returned) != len(names):
        raise BadAnswer(f"Expected {len(names)} values, as in `return {', '.join(names)}`.")
    return tuple(returned)


def listed(log: Any, name: str) -> list[Any]:
    """What the submission noted step by step, or raise `BadAnswer`."""
    try:
        return list(log)
    except TypeError:
        raise BadAnswer(f"Expected `{name}` to be a list, not {type(log).__name__}.") from None
