"""The extra runs of a learner, on small worlds that are made to show mistakes.

A long run on a case's own world converges, and a converged table hides much: a wrong alpha, or
anything to do with truncation or with negative values. Probes are public, and the same for every
case, so that `check` meets exactly those that grading does.
"""

import functools
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.core.records import Finding
from grader.core.seeds import PUBLIC, derive
from grader.replay import probe_worlds
from grader.replay.exercise import Exercise, Setting
from grader.replay.probe_worlds import CORRIDOR, MAZE
from grader.replay.runs import Run
from reference.maze import Maze
from reference.model import World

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
    first_tries: Setting | None = None
    """One with epsilon 0, in which each action that is tried falls below the untried ones."""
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
        varied = self._for_choices("varied", probe_worlds.VARIED_BEST)
        choices = [] if algorithm.by_state else [replace(varied, steady=False), *self.choices()]
        searched = [small] if algorithm.needs_search else []
        close_up = small if searched else short if algorithm.learner.on_policy else truncated
        updates = [*searched, *on_the_maze, *choices[:1]]
        return Plan(updates, choices, close_up, small, quick, self._for_first_tries())

    @property
    def maze(self) -> Maze:
        return CORRIDOR if self.like and self.like.model.n_states <= len(MAZE.cells) else MAZE

    def on(self, maze: Maze, label: str, episodes: int, max_steps: int) -> Setting:
        world, space = probe_worlds.maze_world(maze, self.like)
        return self._setting(label, world, space, "a small test maze", episodes, max_steps)

    def choices(self, n_actions: int = 4) -> list[Setting]:
        """Two with different epsilons, and the same best action in every state."""
        labels = ("often random", "seldom random")
        return [self._for_choices(label, probe_worlds.SAME_BEST, n_actions) for label in labels]

    def _for_choices(self, label: str, best: tuple[int, ...], n_actions: int = 4) -> Setting:
        """An epsilon that changes must have the time to do so."""
        changes = self.exercise.free_epsilon or "epsilon" in self.exercise.schedules
        asked = self.own.asked if self.own.counts_episodes else self.own.asked // _STEPS_AN_EPISODE
        episodes = max(_CHOICE_EPISODES, min(asked, _MOST_CHOICE_EPISODES) * changes)
        world, space = probe_worlds.choice_world(self.like, best, n_actions)
        return self._setting(label, world, space, "a small test world", episodes, 200)

    def _for_first_tries(self) -> Setting | None:
        if "epsilon" not in set(self.exercise.passed) - self.exercise.schedules.keys():
            return None
        world, space = probe_worlds.costly_world(self.like)
        setting = self._setting("varied", world, space, "a small test world", 80, 200)
        return replace(setting, label="first tries").but(epsilon=0.0)

    def _for_coins(self, episodes: int) -> Setting:
        world, space = probe_worlds.coin_world(self.like)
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
        wanted = _drawn(self.fresh, label) | {"n": _N.get(label, 4), "planning_steps": 0}
        wanted[own.length] = episodes * (1 if own.counts_episodes else _STEPS_AN_EPISODE)
        given = {
            name: wanted.get(name, one) if name in passed else one
            for name, one in own.given.items()
        }
        given |= {"max_steps": max_steps, "n_actions": world.model.n_actions}
        if self.exercise.algorithm.by_state:  # Each action can then be checked against the policy.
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


@functools.lru_cache(maxsize=256)
def _drawn(fresh: int, label: str) -> dict[str, float]:
    """Hundredths, avoiding the round numbers that people write into their code."""
    rng = random.Random(derive(PUBLIC, "probe", fresh, label))
    choices = ([n for n in range(*span) if n % 2 and n % 5] for span in _RANGES[label])
    drawn = (each[int(rng.random() * len(each))] / 100 for each in choices)
    return dict(zip(("alpha", "gamma", "epsilon", "lam"), drawn, strict=True))
