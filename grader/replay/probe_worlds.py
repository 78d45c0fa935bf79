"""Small worlds that are made to show mistakes.

Given a world to be `like`, each seems to have its states and actions. Each comes with its `space`,
which tells the driver how they look.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.sandbox.space import space_of
from reference.maze import ACTION_NAMES, Maze, Rewards, Slip
from reference.model import Model, World

_SLIP = Slip(forward=0.7, left=0.15, right=0.15)
# The eighth keeps updates off whole numbers, where an integer table could round either way.
_REWARDS = Rewards(step=-6.125, goal=24.0, danger=-15.0)
MAZE = Maze(("..G", "S..", ".#D"), _SLIP, _REWARDS)
CORRIDOR = Maze(("S.G",), _SLIP, _REWARDS)

_BEST_REWARDS = (10.25, 0.0, -10.25)
"""In the states of the probe of choices: the best value is above zero, exactly zero and below."""
SAME_BEST, VARIED_BEST = (1, 1, 1), (1, 0, 1)
"""Each state's best action. Where they differ, choosing from another state's row shows."""
_LOSS, _GOES_ON = 20.0, 0.7
_COSTLY_STATES = 10

Outcomes = list[tuple[float, int, float, bool]]


@functools.lru_cache(maxsize=64)
def maze_world(maze: Maze, like: World | None) -> tuple[World, dict[str, Any]]:
    drawn = maze.world("arrive")
    table = drawn.model.table()
    model, space = _built(
        lambda state, nth: table[state][nth % 4],
        drawn.model.absorbing.tolist(),
        drawn.model.start,
        like,
    )
    names = (
        ACTION_NAMES
        if model.n_actions == 4 and not (like and like.actions)
        else _names(model, like)
    )
    # The parking state is in no cell of the picture.
    return World(model, names, maze.rows, (*maze.cells, (-1, -1))), space


@functools.lru_cache(maxsize=64)
def choice_world(
    like: World | None, best: tuple[int, ...], n_actions: int
) -> tuple[World, dict[str, Any]]:
    """In each state one action is much the best, and rewards never vary."""
    live = max(1, min(len(_BEST_REWARDS), like.model.n_states - 2)) if like else len(_BEST_REWARDS)

    def outcomes(state: int, nth: int) -> Outcomes:
        reward = _BEST_REWARDS[state] - _LOSS * (nth != best[state])
        goes_on = _GOES_ON if reward and live > 1 else 0.0
        return [(goes_on, (state + 1) % live, reward, False), (1 - goes_on, live, reward, True)]

    model, space = _built(
        outcomes, [False] * live + [True], np.append(np.ones(live) / live, 0), like, n_actions
    )
    return World(model, _names(model, like)), space


@functools.lru_cache(maxsize=64)
def coin_world(like: World | None) -> tuple[World, dict[str, Any]]:
    """Only four entries can leave zero, so there are few ways to share them between two tables.

    Without steps that stay in place, reading the wrong table would look like another coin.
    """
    paying: dict[tuple[int, int], Outcomes] = {
        (0, 0): [(0.5, 0, 9.125, False), (0.5, 1, 1.375, False)],
        (0, 1): [(0.5, 0, 2.125, False), (0.5, 1, 10.25, False)],
        (1, 0): [(0.7, 1, 1.625, False), (0.3, 2, 16.5, True)],
        (1, 1): [(0.4, 0, 7.875, False), (0.4, 1, 2.625, False), (0.2, 2, 3.25, True)],
    }
    model, space = _built(
        lambda state, nth: paying.get((state, nth), [(1.0, 2, 0.0, True)]),
        [False, False, True],
        np.array([0.5, 0.5, 0.0]),
        like,
    )
    return World(model, _names(model, like)), space


@functools.lru_cache(maxsize=64)
def costly_world(like: World | None) -> tuple[World, dict[str, Any]]:
    """Every step has a cost, and ends the episode."""
    live = max(1, min(_COSTLY_STATES, like.model.n_states - 2)) if like else _COSTLY_STATES
    model, space = _built(
        lambda state, nth: [(1.0, live, -_LOSS - nth, True)],
        [False] * live + [True],
        np.append(np.ones(live) / live, 0),
        like,
    )
    return World(model, _names(model, like)), space


def _built(
    outcomes: Callable[[int, int], Outcomes],
    terminal: list[bool],
    start: Any,
    like: World | None,
    n_actions: int = 4,
) -> tuple[Model, dict[str, Any]]:
    """With a parking state added, and each state passing for one of `like`, with its actions."""
    used = _stand_ins([*terminal, False], like.model) if like else None
    allowed = (
        like.model.allowed[used]
        if like and used
        else np.ones((len(terminal) + 1, like.model.n_actions if like else n_actions), bool)
    )
    end = terminal.index(True)
    idle = [
        [(1.0, state if is_end else end, 0.0, True)]
        for state, is_end in enumerate([*terminal, False])
    ]
    table = [
        [
            (outcomes(state, nth) if state < len(terminal) and not terminal[state] else idle[state])
            if offered
            else []
            for offered, nth in zip(row, np.cumsum(row) - 1, strict=True)
        ]
        for state, row in enumerate(allowed)
    ]
    model = Model.from_table(table, np.append(start, 0.0))
    return model, space_of(like) | {"used": used} if like and used else {}


def _stand_ins(terminal: list[bool], like: Model) -> list[int] | None:
    """For each state of a probe, a state of the same kind. None if `like` has too few."""
    if like.n_states < len(terminal):
        return None
    ends = np.flatnonzero(like.absorbing).tolist()[::-1]
    live = [
        int(s)
        for s in np.argsort(-like.allowed.sum(axis=1), kind="stable")
        if not like.absorbing[s]
    ]
    return [((ends or live).pop() if is_end else (live or ends).pop(0)) for is_end in terminal]


def _names(model: Model, like: World | None) -> tuple[str, ...]:
    named = (
        like.actions if like and like.actions else (f"action {n}" for n in range(model.n_actions))
    )
    return tuple(map(str, named))
