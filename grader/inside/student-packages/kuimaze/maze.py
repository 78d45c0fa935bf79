"""A `kuimaze2` map and its slip, seen in `(x, y)` coordinates with a reward for each cell."""

import warnings
from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np
from kuimaze2._geometry import ACTIONS
from kuimaze2._unsupported import Unsupported
from kuimaze2.map import Map, Role
from kuimaze2.map import State as Position
from kuimaze2.map_image import COLOR_FOR_ROLE_DEFAULT, ROLE_FROM_COLOR_DEFAULT, read_pixels
from kuimaze2.mdp import ActionsModel, DeterministicActions, Rewards, StochasticActions
from numpy.typing import ArrayLike, NDArray

from kuimaze.map_generator import random_map
from kuimaze.types import ACTION as ACTION
from kuimaze.types import SHOW as SHOW
from kuimaze.types import State as State
from kuimaze.types import WeightedState

state = State
weighted_state = WeightedState

REWARD_NORMAL = Rewards.normal
REWARD_GOAL = Rewards.goal
REWARD_DANGER = Rewards.danger

PathOrArray = str | PathLike[str] | ArrayLike

# Goal and danger have each other's colours here: red is the goal and green a danger.
_ROLE_FROM_COLOR = ROLE_FROM_COLOR_DEFAULT | {
    COLOR_FOR_ROLE_DEFAULT[Role.DANGER]: Role.GOAL,
    COLOR_FOR_ROLE_DEFAULT[Role.GOAL]: Role.DANGER,
}
_TERMINAL_REWARDS = {Role.GOAL: REWARD_GOAL, Role.DANGER: REWARD_DANGER}


class ProbsRoulette(Unsupported):
    """Importable only."""


class ActionProbsTable(Unsupported):
    """Importable only."""


class Maze:
    """The model behind `HardMaze` and `MDPMaze`. Terminal cells can be left like any other."""

    def __init__(
        self,
        map_image: PathOrArray | None = None,
        probs: Sequence[float] | None = None,
        node_rewards: PathOrArray | None = None,
    ) -> None:
        layout = random_map() if map_image is None else _read_map(map_image)
        self.width, self.height = layout.width, layout.height
        at = _weigh_states(layout, _read_rewards(node_rewards, self.height, self.width))
        starts = [at[cell.position] for cell in layout if cell.role is Role.START]
        if not starts:
            raise ValueError("the map has no start: it needs one blue pixel, (0, 0, 255)")
        self.start = starts[-1]
        self.states = sorted(at[cell.position] for cell in layout if cell.is_free())
        self.terminals = {at[cell.position] for cell in layout if cell.is_terminal()}
        self.rewards: dict[tuple[int, int], float] = {cell: cell.reward for cell in at.values()}
        self._moves: dict[tuple[int, int], list[WeightedState]] = {
            cell: [at[layout.get_transition_result(position, action)] for action in ACTIONS]
            for position, cell in at.items()
        }
        self._slip = _read_slip(probs)

    def sample_successor(self, cell: tuple[int, int], action: int) -> WeightedState:
        """Draw where `action` leads."""
        return self._moves[cell][self._slip.sample(action)]

    def successors(self, cell: tuple[int, int], action: int) -> list[tuple[WeightedState, float]]:
        """Where each move leads, clockwise from up, with repeated cells merged and zeros kept."""
        probs = self._slip.get_actions_probs(action)
        merged: dict[WeightedState, float] = {}
        for move, successor in zip(ACTIONS, self._moves[cell], strict=True):
            merged[successor] = merged.get(successor, 0.0) + probs.get(move, 0.0)
        return list(merged.items())


def _read_map(map_image: PathOrArray) -> Map:
    pixels = np.asarray(
        read_pixels(map_image) if isinstance(map_image, str | PathLike) else map_image
    )
    if pixels.ndim != 3 or pixels.shape[2] != 3:
        raise ValueError(f"map_image must be indexed [y][x][rgb], but has shape {pixels.shape}")
    return Map.from_roles(
        [[_ROLE_FROM_COLOR.get(tuple(rgb), Role.EMPTY) for rgb in row] for row in pixels.tolist()]
    )


def _read_slip(probs: Sequence[float] | None) -> ActionsModel:
    if probs is None:
        return DeterministicActions()
    forward, left, right, backward = probs
    return StochasticActions(forward, left, right, backward, tolerance=1e-5)


def _read_rewards(source: PathOrArray | None, height: int, width: int) -> NDArray[Any] | None:
    """Rewards indexed `[y][x]`, or None for the defaults. A `.npy` file is indexed `[x][y]`."""
    if source is None:
        return None
    rewards = np.load(source).T if isinstance(source, str | PathLike) else np.asarray(source)
    if rewards.shape != (height, width):
        message = f"node_rewards is ignored: the map has {height} rows and {width} columns"
        warnings.warn(message, stacklevel=4)
        return None
    return rewards


def _weigh_states(layout: Map, rewards: NDArray[Any] | None) -> dict[Position, WeightedState]:
    states = {}
    for cell in layout:
        y, x = cell.position
        default = _TERMINAL_REWARDS.get(cell.role, REWARD_NORMAL)
        reward = np.float64(default if rewards is None else rewards[y, x])
        states[cell.position] = WeightedState(x, y, reward)
    return states
