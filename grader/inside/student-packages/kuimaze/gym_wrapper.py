"""The environments: `HardMaze` for reinforcement learning and `MDPMaze` for planning."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, SupportsIndex

import gym
from kuimaze2._unsupported import Unsupported

from kuimaze.maze import Maze, PathOrArray
from kuimaze.types import ACTION, State, WeightedState

gym.claim_older_api()

state = State

Observation = tuple[int, int, float]


class MazeEnv(gym.Env):
    """What an agent can learn of a maze without acting, and drawing calls that do nothing."""

    metadata: ClassVar[dict[str, Any]] = {"render.modes": ["human", "rgb_array"]}
    MAP: PathOrArray | None = None

    def _describe(self, width: int, height: int, states: Sequence[State]) -> None:
        """Set up every member except `reset` and `step`. `states` go column by column."""
        self._listed_states = list(states)
        self.action_space = gym.spaces.Discrete(len(ACTION))
        self.observation_space = gym.spaces.Tuple(map(gym.spaces.Discrete, (width, height)))
        self.seed()

    def get_all_states(self) -> list[State]:
        """Every cell that is not a wall, column by column."""
        return list(self._listed_states)

    def visualise(self, dictionary: object = None) -> None:
        """Draw nothing."""

    def save_path(self) -> None:
        """Write nothing."""

    def save_eps(self) -> None:
        """Write nothing."""

    @staticmethod
    def _check_action(action: SupportsIndex) -> int:
        """`action` as an int. Other types raise `TypeError`, other numbers `AssertionError`."""
        number = operator.index(action)
        if not 0 <= number <= 3:
            raise AssertionError(f"an action must be 0, 1, 2 or 3, not {number}")
        return number


class HardMaze(MazeEnv):
    """A maze to learn by acting. `probs` is in the order forward, left, right, backward.

    `grad` tilts the floor: a cell's depth is its offset from the start, dotted with `grad`.
    """

    def __init__(
        self,
        map_image: PathOrArray | None = None,
        grad: Sequence[float] = (0, 0),
        probs: Sequence[float] | None = None,
        node_rewards: PathOrArray | None = None,
    ) -> None:
        if len(grad) != 2 or not all(-1 < slope < 1 for slope in grad):
            raise AssertionError(f"grad must be two numbers between -1 and 1, not {grad!r}")
        self.MAP = map_image
        self._problem = maze = Maze(map_image, probs, node_rewards)
        self._describe(maze.width, maze.height, maze.states)
        self._depths = {cell: _depth(cell, maze.start, grad) for cell in maze.states}
        self.reset()

    def reset(self) -> Observation:
        """Go back to the start, and observe `(x, y, depth)`."""
        self._path: list[WeightedState] = []
        return self._enter(self._problem.start)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, None]:
        """Act, and get `(observation, reward, done, None)`. Play may go on after `done`.

        The reward is that of the cell left, less the depth gained, plus that of the cell entered
        if it is a goal or a danger.
        """
        left = self._curr_state
        entered = self._problem.sample_successor(left, self._check_action(action))
        done = entered in self._problem.terminals
        reward = left.reward - (self._depths[entered] - self._depths[left])
        return self._enter(entered), reward + entered.reward if done else reward, done, None

    @property
    def _visited(self) -> list[WeightedState]:
        return list(dict.fromkeys(self._path))

    def _enter(self, cell: WeightedState) -> Observation:
        self._curr_state: WeightedState = cell
        self._path.append(cell)
        return cell.x, cell.y, self._depths[cell]


class MDPMaze(HardMaze):
    """A maze whose model the agent may read. A state is anything with `.x` and `.y`, or a pair."""

    def get_actions(self, state: object) -> Iterator[ACTION]:
        """All four actions, whatever the state."""
        yield from ACTION

    def is_terminal_state(self, state: Any) -> bool:
        """Whether `state` is a goal or a danger."""
        return _coordinates(state) in self._problem.terminals

    def is_goal_state(self, state: Any) -> bool:
        """The same as `is_terminal_state`: a danger counts too."""
        return self.is_terminal_state(state)

    def get_state_reward(self, curr: Any) -> float:
        """The reward of a cell."""
        return self._problem.rewards[_coordinates(curr)]

    def get_reward(self, state1: Any = None, action: object = None, state2: object = None) -> float:
        """The reward of `state1`, whatever the action and its result."""
        return self.get_state_reward(state1)

    def get_next_states_and_probs(
        self, state: Any, action: ACTION | int
    ) -> list[tuple[WeightedState, float]]:
        """Each cell that one move can reach, with its probability, also from a terminal."""
        return self._problem.successors(_coordinates(state), ACTION(action).value)


class InfHardMaze(Unsupported):
    """Importable only."""


class EasyMazeEnv(Unsupported):
    """Importable only."""


class EasyMaze(EasyMazeEnv):
    """Importable only."""


class InfEasyMaze(EasyMazeEnv):
    """Importable only."""


class EnvAgent(Unsupported):
    """Importable only."""


def _depth(cell: State, start: State, grad: Sequence[float]) -> float:
    return round(float(grad[0] * (cell.x - start.x) + grad[1] * (cell.y - start.y)), 3)


def _coordinates(state: Any) -> tuple[int, int]:
    return (state.x, state.y) if hasattr(state, "x") else (state[0], state[1])
