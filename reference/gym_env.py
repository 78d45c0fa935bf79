"""Any model or maze as a Gymnasium environment. Importing this module registers it.

gymnasium.make("reference.gym_env:Maze-v0", world=maze)
"""

from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.spaces import Discrete, Tuple

from reference.maze import Maze, Slip
from reference.model import Model, World
from reference.sampling import Sampler

ENV_ID = "Maze-v0"
# Russell and Norvig's 4x3 world.
_CLASSIC = Maze(("...G", ".#.D", "S..."), Slip(forward=0.8, left=0.1, right=0.1))


class MazeEnv(gymnasium.Env[Any, Any]):
    """Observations are state numbers, and `info["action_mask"]` marks the allowed actions.

    A world that has its own `states` and `actions` shows and takes those instead.
    A maze is played in the "arrive" convention and truncated at its horizon.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(
        self, world: Maze | World | Model = _CLASSIC, render_mode: str | None = None
    ) -> None:
        self.render_mode = render_mode
        self._horizon = world.horizon if isinstance(world, Maze) else None
        source = world.world() if isinstance(world, Maze) else world
        self._world = source if isinstance(source, World) else None
        self.model = source.model if isinstance(source, World) else source
        self._seen_as = (self._world and self._world.states) or range(self.model.n_states)
        names = (self._world and self._world.actions) or ()
        self._action_numbers = {name: number for number, name in enumerate(names)}
        self.observation_space = _observation_space(self._seen_as)
        self.action_space = Discrete(self.model.n_actions)
        self._masks = self.model.allowed.astype("int8")
        self._sampler = Sampler(self.model, self._draw)
        self._state, self._steps, self._running = 0, 0, False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._steps, self._running = self._sampler.reset(), 0, True
        return self._seen_as[self._state], self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("call reset before the first step")
        action = self._action_numbers.get(action, action) if self._action_numbers else action
        if not (0 <= action < self.model.n_actions and self._masks[self._state, action]):
            raise gymnasium.error.InvalidAction(f"state {self._state} has no action {action}")
        self._state, reward, terminated = self._sampler.step(self._state, action)
        self._steps += 1
        truncated = self._horizon is not None and self._steps >= self._horizon
        return self._seen_as[self._state], reward, terminated, truncated, self._info()

    def render(self) -> Any:
        """With render_mode "ansi", the picture with the agent as `@`, or else the state number."""
        if self.render_mode != "ansi":
            return None
        if self._world is None or self._world.layout is None or self._world.cells is None:
            return f"state {self._state}"
        grid = [list(row) for row in self._world.layout]
        row, column = self._world.cells[self._state]
        grid[row][column] = "@"
        return "\n".join(map("".join, grid))

    def _draw(self) -> float:
        return self.np_random.random()  # looked up each time, as seeding replaces the generator

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._masks[self._state].copy()}


def _observation_space(states: Sequence[Any]) -> gymnasium.Space[Any]:
    if all(isinstance(s, tuple) and all(isinstance(n, int) for n in s) for s in states):
        axes = [(min(0, *axis), max(axis)) for axis in zip(*states, strict=False)]
        return Tuple([Discrete(high - low + 1, start=low) for low, high in axes])
    return Discrete(len(states))


gymnasium.register(ENV_ID, entry_point=f"{__name__}:MazeEnv")
