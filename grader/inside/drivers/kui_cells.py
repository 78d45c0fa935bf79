"""What both KUI drivers share: their packages, and reading a policy that is keyed by cells."""

import enum
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from grader.inside.crash import BadAnswer, brief

PACKAGES = ("kuimaze2", "kuimaze", "PIL", "pillow.libs")

MISSING, NOT_AN_ACTION = -1, -2


def read_policy(policy: Any, keys: Sequence[Any]) -> dict[str, Any]:
    """The action for each key, as the course's evaluator would look it up, and for its mirror.

    Only the parent knows which cells are terminal, so it decides whether a bad value matters.
    """
    if not hasattr(policy, "__getitem__") or isinstance(policy, str | bytes | list | tuple):
        kind = "None" if policy is None else f"a value of type {type(policy).__name__}"
        raise BadAnswer(f"Expected a dict, but it is {kind}.")
    by_cell = _by_cell(policy) if isinstance(policy, Mapping) else {}
    values = [_look_up(policy, by_cell, key) for key in keys]
    if by_cell == {} and isinstance(policy, Mapping) and policy:
        raise BadAnswer(
            f"The keys of your policy are not cells: one is {brief(next(iter(policy)))}."
        )
    actions = [_action(value) for value in values]
    pairs = zip(keys, values, actions, strict=True)
    odd = (
        f"Expected an action for {key}, but your policy has {brief(value)}"
        for key, value, one in pairs
        if one == NOT_AN_ACTION
    )
    oddity = next(odd, "").encode(errors="replace").decode()
    swapped = [_action(by_cell.get((key[1], key[0]))) for key in keys]
    return {"actions": actions, "swapped": swapped, "oddity": oddity}


def _by_cell(policy: Mapping[Any, Any]) -> dict[tuple[int, int], Any]:
    """Keys may be states, plain tuples, or tuples with a third field."""
    cells = {}
    for key, value in policy.items():
        try:
            cells[int(key[0]), int(key[1])] = value
        except (TypeError, ValueError, IndexError):
            continue
    return cells


def _look_up(policy: Any, by_cell: dict[tuple[int, int], Any], key: Any) -> Any:
    cell = key[0], key[1]
    if cell in by_cell:
        return by_cell[cell]
    try:
        return policy[cell if isinstance(policy, np.ndarray) else key]
    except LookupError:
        return None


def _action(value: Any) -> int:
    if value is None:
        return MISSING
    if isinstance(value, int) and 0 <= value < 4:
        return int(value)
    if isinstance(value, enum.Enum):
        value = value.value
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    is_action = isinstance(value, numbers.Real) and value in range(4)
    return int(value) if is_action else NOT_AN_ACTION
