"""Which way each action moves in each cell of a maze. A secret shuffle cannot be planned for.

To a learner with a table, the shuffled maze is the same problem with its actions renamed, so it is
exactly as hard. An action that leads into a wall keeps its meaning, so skipping those still works.
"""

import functools
import random
from dataclasses import dataclass, replace

import numpy as np

from grader.cases.case import Case, compiled
from grader.cases.quality import MISSING, Yardstick
from grader.core.seeds import derive
from reference.maze import MOVES, Convention, Maze
from reference.model import Floats, Ints, Model

_TRIES = 50
_GUESSED_QUALITY = 0.3
"""A shuffle is drawn again while a constant policy, or the plain maze's best, does this well."""


@dataclass(frozen=True, eq=False)
class Controls:
    """The agent deals in actions. All else, pictures included, deals in the real directions."""

    maze: Maze
    directions: Ints
    """By state and action."""

    def model(self, convention: Convention) -> Model:
        """The maze as the agent meets it."""
        return _shuffled_model(self, convention)

    def policy(self, actions: Ints) -> Ints:
        return np.where(
            actions == MISSING, MISSING, self.directions[np.arange(len(actions)), actions]
        )

    def table(self, by_action: Floats) -> Floats:
        return np.take_along_axis(by_action, self.directions.argsort(axis=1), axis=1)

    def outcomes(self, model: Model) -> Ints:
        """For each flat index into the agent's model, that of the same outcome in the plain one."""
        indices = np.arange(model.next_state.size).reshape(model.next_state.shape)
        return np.take_along_axis(indices, self.directions[:, :, None], axis=1).ravel()


def controls_of(case: Case, shuffled: bool) -> Controls:
    return (
        _shuffled(case.maze, case.yardstick, case.seed) if shuffled else plain_controls(case.maze)
    )


@functools.lru_cache(maxsize=64)
def plain_controls(maze: Maze) -> Controls:
    return Controls(maze, np.tile(np.arange(len(MOVES)), (len(maze.cells), 1)))


@functools.lru_cache(maxsize=64)
def _shuffled(maze: Maze, yardstick: Yardstick, seed: bytes) -> Controls:
    rng = random.Random(derive(seed, "controls"))
    constant = (np.full(len(maze.cells), action) for action in range(len(MOVES)))
    guesses = (yardstick.solution.policy, *constant)
    for _ in range(_TRIES):
        controls = Controls(maze, np.array([_shuffle(maze, cell, rng) for cell in maze.cells]))
        if all(yardstick.quality(controls.policy(one)) < _GUESSED_QUALITY for one in guesses):
            break
    return controls


def _shuffle(maze: Maze, cell: tuple[int, int], rng: random.Random) -> list[int]:
    is_open = [(cell[0] + down, cell[1] + right) in maze.state_of for down, right in MOVES]
    shuffled = iter(sorted(np.flatnonzero(is_open).tolist(), key=lambda _: rng.random()))
    return [next(shuffled) if leads_on else action for action, leads_on in enumerate(is_open)]


@functools.lru_cache(maxsize=64)
def _shuffled_model(controls: Controls, convention: Convention) -> Model:
    plain = compiled(controls.maze, convention).model
    order, shape = controls.outcomes(plain), plain.next_state.shape
    return replace(
        plain,
        next_state=plain.next_state.take(order).reshape(shape),
        reward=plain.reward.take(order).reshape(shape),
        terminated=plain.terminated.take(order).reshape(shape),
    )
