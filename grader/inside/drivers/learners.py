"""What any learner may be given besides its environment, and how its answer is read."""

import random
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from grader.inside.crash import BadAnswer
from grader.inside.drivers import answers
from grader.inside.drivers.space import Space


def policy(setup: dict[str, Any], space: Space) -> Callable[[Any], Any]:
    """The policy to evaluate: a usual action for each state, and now and then a random one."""
    states = (space.states[place] for place in space.used)
    usual = dict(zip(states, (space.actions[action] for action in setup["policy"]), strict=True))
    epsilon, draw = setup["epsilon"], random.Random().random

    def choose(state: Any) -> Any:
        if draw() >= epsilon and state in usual:
            return usual[state]
        actions = space.actions_in(state) or space.actions
        return actions[int(draw() * len(actions))]

    return choose


def features(setup: dict[str, Any]) -> Callable[..., Any]:
    table = np.array(setup["features"])
    if setup["by_state"]:
        return lambda state: table[state, 0].copy()
    return lambda state, action: table[state, action].copy()


def answer(returned: Any, setup: dict[str, Any], space: Space) -> dict[str, Any]:
    """The table, and any list that comes with it. Raises `BadAnswer`."""
    missing = setup.get("missing", 0.0)
    if "features" in setup:
        return {"table": [answers.numbers(returned, np.shape(setup["features"][0][0]))]}
    if setup.get("by_state"):
        return {"table": [[value] for value in space.state_values(returned, missing)]}
    two_tables = 2, space.n_states, space.n_actions
    if setup.get("pair") and getattr(returned, "shape", None) == two_tables:
        returned = list(returned)
    second = setup.get("lists") or (_is_pair(returned) and setup.get("pair"))
    if not second:
        return {"table": space.action_values(returned, missing)}
    table, more = answers.split(returned, "q", second)
    table = space.action_values(table, missing)
    if second == "tables":
        return {"table": np.add(table, space.action_values(more, missing)).tolist()}
    listed = answers.listed(more, second)
    if second == "alphas":
        return {"table": table, second: answers.numbers(listed, (len(listed),))}
    numbers = {space.states[place]: number for number, place in enumerate(space.used)}
    return {"table": table, second: [_pair(entry, numbers, space) for entry in listed]}


def _is_pair(returned: Any) -> bool:
    return isinstance(returned, tuple | list) and len(returned) == 2


def _pair(entry: Any, numbers: Mapping[Any, int], space: Space) -> int:
    """The flat index of a (state, action) pair."""
    try:
        state, action = entry
        return numbers[state] * space.n_actions + space.action_numbers[action]
    except (TypeError, ValueError, KeyError):
        problem = f"Expected (state, action) pairs in `planned`, but it has {entry!r:.40}."
        raise BadAnswer(problem) from None
