"""A teaching model of a tracked robot that sets its flippers for the terrain ahead.

It drives along a height profile, a place a step, and chooses a pose for each step. State
`place * 5 + pose` is the robot at a place, still in the pose of its last step. The numbers are
made up, so that each pose is best on one kind of terrain; they describe no real robot.
"""

import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reference.model import Floats, Model, World


class Pose(NamedTuple):
    name: str
    speed: float
    climbing: float
    """The body's pitch for each unit of rise."""
    descending: float
    """Its pitch for each unit of drop."""
    stiffness: float
    """The jolt that it takes from each unit of bend in the ground."""


POSES = (
    Pose("I", 0.6, 0.3, 0.3, 2.0),  # stretched flat, it bridges stairs
    Pose("V", 1.0, 2.0, 2.0, 2.0),  # folded up, it is quick on level ground
    Pose("L", 0.5, 0.5, 2.0, 0.8),  # the raised front mounts a step
    Pose("soft U", 0.5, 2.0, 0.5, 0.8),  # it lets itself down a step
    Pose("hard U", 0.5, 1.0, 1.0, 0.1),  # it lifts the body over rubble
)
SAFE_PITCH = 0.2
CHANGE_JOLT = 0.1
"""Of moving the flippers to another pose."""
WINDOW = 4
"""How many heights the robot sees, its own included."""

HAAR = {
    "edge": (-1.0, 1.0, 0.0, 0.0),
    "line": (-1.0, 2.0, -1.0, 0.0),
    "wide edge": (-0.25, -0.25, 0.25, 0.25),
}
"""Each mask compares neighbouring blocks of the window. It sums to 0, so altitude cancels."""

_TERRAINS = (
    (1.0, 0.0),  # a step up
    (-1.0, 0.0),
    (0.6, 0.6, 0.6, 0.6),  # stairs
    (-0.6, -0.6, -0.6, -0.6),
    (0.4, -0.4, 0.4, -0.4),  # rubble
)


def generate_profile(obstacles: int, rng: random.Random) -> Floats:
    """Heights of level stretches between obstacles. Every five in turn hold one of each kind."""
    rises: list[float] = []
    for done in range(0, obstacles, len(_TERRAINS)):
        for terrain in sorted(_TERRAINS, key=lambda _: rng.random())[: obstacles - done]:
            size = 0.8 + 0.4 * rng.random()
            rises += [0.0] * (1 + int(3 * rng.random())) + [size * rise for rise in terrain]
    return np.cumsum([0.0, *rises, 0.0])


@dataclass(frozen=True)
class Priorities:
    """What the reward charges for unsafe pitch and for jolts, and what it pays for speed."""

    pitch: float = 1.0
    smoothness: float = 0.5
    speed: float = 0.5

    def reward(self, window: Floats, before: Pose, pose: Pose) -> float:
        rise, bend = float(window @ HAAR["edge"]), abs(float(window @ HAAR["line"]))
        pitch = rise * pose.climbing if rise > 0 else -rise * pose.descending
        danger = max(0.0, pitch - SAFE_PITCH)
        jolt = bend * pose.stiffness + CHANGE_JOLT * (pose != before)
        return self.speed * pose.speed - self.pitch * danger - self.smoothness * jolt


def robot_world(profile: Floats, priorities: Priorities) -> World:
    """One drive from the first height to the last, begun in pose I."""
    windows, n = _windows(profile), len(POSES)

    def outcome(place: int, before: Pose, action: int) -> tuple[float, int, float, bool]:
        reward = priorities.reward(windows[place], before, POSES[action])
        arrived = place + 1 == len(windows)
        return 1.0, (place if arrived else place + 1) * n + action, reward, arrived

    table = [
        [[outcome(place, before, action)] for action in range(n)]
        for place in range(len(windows))
        for before in POSES
    ]
    return World(Model.from_table(table), tuple(pose.name for pose in POSES))


def robot_features(profile: Floats) -> Floats:
    """f(s, a), of shape (states, poses, features), in the order of `FEATURE_NAMES`.

    The terrain's features are 1 and each mask's response, split by sign because a climb and a
    drop call for different poses. Each pose has its own copy, which is 0 under the other poses.
    """
    responses = _windows(profile) @ np.array(list(HAAR.values())).T
    ones = np.ones((len(responses), 1))
    terrain = np.hstack([ones, np.maximum(responses, 0), np.maximum(-responses, 0)])
    same = np.eye(len(POSES))
    by_pose = np.einsum("ab,pf->pabf", same, terrain).reshape(len(terrain), len(POSES), -1)
    by_state = by_pose.repeat(len(POSES), axis=0)
    changes = np.tile(1 - same, (len(terrain), 1))
    return np.dstack([np.ones_like(changes), changes, by_state])


FEATURE_NAMES = (
    "bias",
    "changes pose",
    *(
        f"{pose.name}: {name}"
        for pose in POSES
        for name in ("bias", *(f"{mask} {sign}" for sign in "+-" for mask in HAAR))
    ),
)


def _windows(profile: Floats) -> Floats:
    """The heights seen from each place but the last. Beyond the end the ground is level."""
    padded = np.pad(profile, (0, WINDOW - 2), mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, WINDOW)
