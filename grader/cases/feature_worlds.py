"""The worlds of `approximate-q`: one to train in, and several of its kind to try the weights on."""

import functools
import random
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from grader.cases import fairness
from grader.cases.quality import Yardstick
from grader.core.seeds import derive
from reference import maze_features, robot
from reference.generate import generate_maze
from reference.linear import greedy_choices
from reference.maze import Slip
from reference.model import Floats, World

Kind = Literal["robot", "maze"]

UNSEEN_WORLDS = 4
_OBSTACLES = 15
_MAZE_SIDE = 6
_SLIP = Slip(forward=0.8, left=0.1, right=0.1)
_SENSIBLE_WEIGHTS = ((0, 0, 1, -4, -0.5, 0), (0, 0, 1, -4, -1.5, 0.8))
"""A bold and a wary walker. Where either falls short, the features cannot say what is best."""
_SENSIBLE_QUALITY = 0.92


@dataclass(frozen=True, eq=False)
class FeatureWorld:
    world: World
    features: Floats
    """Of shape (states, actions, features)."""
    profile: Floats | None = None
    """The robot's heights."""

    @functools.cached_property
    def yardstick(self) -> Yardstick:
        return Yardstick(self.world)

    def policy(self, weights: Floats) -> Floats:
        """Greedy, with ties at random. Scaling keeps huge weights from overflowing."""
        return greedy_choices(self.features @ (weights / (np.abs(weights).max() or 1.0)))

    def quality(self, weights: Floats) -> float:
        return self.yardstick.quality(self.policy(weights))


@dataclass(frozen=True, eq=False)
class Family:
    training: FeatureWorld
    unseen: list[FeatureWorld]
    feature_names: list[str]


@functools.lru_cache(maxsize=64)
def family(kind: Kind, priorities: robot.Priorities, seed: bytes, shuffled: bool) -> Family:
    """With `shuffled` features, weights that were learnt on another case are of no use."""
    # A generator each, so that the training world tells nothing of the others.
    rngs = [random.Random(derive(seed, "world", number)) for number in range(1 + UNSEEN_WORLDS)]
    names: tuple[str, ...]
    if kind == "robot":
        names, worlds = robot.FEATURE_NAMES, [_drive(priorities, rng) for rng in rngs]
    else:
        names, worlds = maze_features.FEATURE_NAMES, [_maze(rng) for rng in rngs]
    order = list(range(len(names)))
    if shuffled:
        order.sort(key=lambda feature: derive(seed, "order", feature))
    training, *unseen = (replace(one, features=one.features[:, :, order]) for one in worlds)
    return Family(training, unseen, [names[feature] for feature in order])


def _drive(priorities: robot.Priorities, rng: random.Random) -> FeatureWorld:
    profile = robot.generate_profile(_OBSTACLES, rng)
    world = robot.robot_world(profile, priorities)
    return FeatureWorld(world, robot.robot_features(profile), profile)


def _maze(rng: random.Random) -> FeatureWorld:
    while True:
        maze = generate_maze(_MAZE_SIDE, _MAZE_SIDE, rng, dangers=3, slip=_SLIP)
        candidate = FeatureWorld(maze.world(), maze_features.maze_features(maze))
        qualities = (candidate.quality(np.array(weights)) for weights in _SENSIBLE_WEIGHTS)
        if min(qualities) >= _SENSIBLE_QUALITY and fairness.is_testing(candidate.yardstick):
            return candidate
