"""Small worlds that are made to show mistakes, and the runs of a learner on them.

A long run on a case's own world converges, and a converged table hides much: a wrong alpha, or
anything to do with truncation or with negative values. Probes are public, and the same for every
case, so that `check` meets exactly those that grading does.
"""

import functools
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.core.records import Finding
from grader.core.seeds import PUBLIC, derive
from grader.replay.exercise import Exercise, Setting
from grader.replay.runs import Run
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
_SAME_BEST, _VARIED_BEST = (1, 1, 1), (1, 0, 1)
"""Each state's best action. Where they differ, choosing from another state's row shows."""
_LOSS, _GOES_ON = 20.0, 0.7
_CHOICE_EPISODES, _MOST_CHOICE_EPISODES = 500, 3000
_STEPS_AN_EPISODE = 3
"""About; for a learner that is asked for a number of steps."""

_RANGES = {
    # alpha, gamma, epsilon and lam, in hundredths. No constant suits all the probes.
    "short": ((26, 40), (76, 84), (66, 75), (56, 65)),
    "truncated": ((56, 70), (85, 95), (76, 90), (66, 75)),
    "often random": ((10, 15), (32, 40), (56, 65), (32, 40)),
    "varied": ((10, 15), (42, 50), (32, 40), (32, 40)),
    "seldom random": ((6, 10), (22, 30), (22, 30), (22, 30)),
    "coins": ((66, 75), (56, 65), (56, 65), (56, 65)),
    "corridor": ((42, 50), (66, 75), (42, 50), (76, 84)),
}
_N = {"short": 3, "truncated": 2, "corridor": 2, "coins": 2}


@dataclass(frozen=True, eq=False)
class Plan:
    """The extra runs that a case needs."""

    updates: Sequence[Setting]
    """Those whose tables are replayed, the short ones first."""
    choices: Sequence[Setting] = ()
    """Those in which the choice of actions is judged. Right work needs only the first."""
    close_up: Setting | None = None
    """One with very short episodes, in which to look for the first wrong step."""
    corridor: Setting | None = None
    quick: Setting | None = None
    """A very short one, with episodes that terminate and episodes that are cut off."""
    lenient: bool = False
    """Whether a probe that gives no table is passed over."""
    fault: Callable[[Run], Finding | None] = lambda run: None
    """Finds what is wrong with a run apart from its table."""
    unexplained: Callable[[Run], Finding | None] = lambda run: None
    """Has a last try at naming a wrong table."""


@dataclass(frozen=True)
class Prober:
    exercise: Exercise
    own: Setting
    like: World | None = None
    """A world whose states and actions the probes must seem to have."""
    fresh: int = 0

    def plan(self) -> Plan:
        maze, algorithm = self.maze, self.exercise.algorithm
        short, truncated = self.on(maze, "short", 20, 200), self.on(maze, "truncated", 100, 3)
        if algorithm.tosses_coins:
            episodes = 40 if self.own.world.model.n_actions <= 4 else 60
            small, quick, on_the_maze = self._for_coins(episodes), self._for_coins(8), []
        else:
            small = replace(self.on(CORRIDOR, "corridor", 14, 4), searched=True)
            quick, on_the_maze = self.on(maze, "short", 14, 7), [short, truncated]
        varied = self._for_choices("varied", _VARIED_BEST)
        choices = [] if algorithm.by_state else [replace(varied, steady=False), *self.choices()]
        searched = [small] if algorithm.needs_search else []
        close_up = small if searched else short if algorithm.learner.on_policy else truncated
        return Plan([*searched, *on_the_maze, *choices[:1]], choices, close_up, small, quick)

    @property
    def maze(self) -> Maze:
        return CORRIDOR if self.like and self.like.model.n_states <= len(MAZE.cells) else MAZE

    def on(self, maze: Maze, label: str, episodes: int, max_steps: int) -> Setting:
        world, space = _maze_world(maze, self.like)
        return self._setting(label, world, space, "a small test maze", episodes, max_steps)

    def choices(self, n_actions: int = 4) -> list[Setting]:
        """Two with different epsilons, and the same best action in every state."""
        labels = ("often random", "seldom random")
        return [self._for_choices(label, _SAME_BEST, n_actions) for label in labels]

    def _for_choices(self, label: str, best: tuple[int, ...], n_actions: int = 4) -> Setting:
        """An epsilon that changes must have the time to do so."""
        changes = self.exercise.free_epsilon or "epsilon" in self.exercise.schedules
        asked = self.own.asked if self.own.counts_episodes else self.own.asked // _STEPS_AN_EPISODE
        episodes = max(_CHOICE_EPISODES, min(asked, _MOST_CHOICE_EPISODES) * changes)
        world, space = _choice_world(self.like, best, n_actions)
        return self._setting(label, world, space, "a small test world", episodes, 200)

    def _for_coins(self, episodes: int) -> Setting:
        world, space = _coin_world(self.like)
        setting = self._setting("coins", world, space, "a test world of two states", episodes, 3)
        return replace(setting, searched=True)

    def _setting(
        self,
        label: str,
        world: World,
        space: Mapping[str, Any],
        place: str,
        episodes: int,
        max_steps: int,
    ) -> Setting:
        own, passed = self.own, self.exercise.passed
        wanted = self._drawn(label) | {"n": _N.get(label, 4), "planning_steps": 0}
        wanted[own.length] = episodes * (1 if own.counts_episodes else _STEPS_AN_EPISODE)
        given = {
            name: wanted.get(name, one) if name in passed else one
            for name, one in own.given.items()
        }
        given |= {"max_steps": max_steps, "n_actions": world.model.n_actions}
        if (
            self.exercise.algorithm.by_state
        ):  # So that each action can be checked against the policy.
            given["epsilon"] = 0.0
        return Setting(
            label,
            world,
            given,
            place,
            own.length,
            public=own.public or self.like is None,
            seed=derive(PUBLIC, "probe", self.fresh),
            space=space,
            may_play_on=own.may_play_on,
            parking=world.model.n_states - 1,
            park_after=None if own.length in passed else episodes,
        )

    def _drawn(self, label: str) -> dict[str, float]:
        """Hundredths, avoiding the round numbers that people write into their code."""
        rng = random.Random(derive(PUBLIC, "probe", self.fresh, label))
        choices = ([n for n in range(*span) if n % 2 and n % 5] for span in _RANGES[label])
        drawn = (each[int(rng.random() * len(each))] / 100 for each in choices)
        return dict(zip(("alpha", "gamma", "epsilon", "lam"), drawn, strict=True))


Outcomes = list[tuple[float, int, float, bool]]


@functools.lru_cache(maxsize=64)
def _maze_world(maze: Maze, like: World | None) -> tuple[World, dict[str, Any]]:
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
def _choice_world(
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
def _coin_world(like: World | None) -> tuple[World, dict[str, Any]]:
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
