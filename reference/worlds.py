"""The worlds of Sutton and Barto's "Reinforcement Learning" (2nd ed.), and Gymnasium's tables.

In the textbook grids every cell but a wall is a state, row by row, and goals are worth 0.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from reference.evaluation import reachable
from reference.maze import ACTION_NAMES, MOVES, Maze, Rewards
from reference.model import Model, World

_CLIFF = ("............", "............", "............", "SCCCCCCCCCCG")
_WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
_LAKE_SYMBOLS = str.maketrans("FH", ".D")


def gridworld() -> World:
    """Example 4.1: -1 a step until either of two corners. Episodes start anywhere else."""
    return _open_grid(("G...", "....", "....", "...G"))


def random_walk() -> World:
    """Example 6.2: five states in a row and one action. Only the right end pays, 1."""
    table = [
        [[(0.5, near, float(near == 6), near in (0, 6)) for near in (state - 1, state + 1)]]
        for state in range(1, 6)
    ]
    model = Model.from_table([[[(1.0, 0, 0.0, True)]], *table, [[(1.0, 6, 0.0, True)]]], start=3)
    return _on_grid(model, ("walk",), ("D..S..G",))


def windy_grid() -> World:
    """Example 6.5: -1 a step, while the wind of the column being left pushes the agent up."""
    layout = (*["." * 10] * 3, "S......G..", *["." * 10] * 3)
    return _open_grid(layout, wind=_WIND)


def cliff() -> World:
    """Example 6.6: -1 a step; the cliff costs 100 instead and leads back to the start."""
    return _open_grid(_CLIFF)


def dyna_maze() -> World:
    """Example 8.1: only the goal pays, 1, and gamma is 0.95."""
    rows = (".......#G", "..#....#.", "S.#....#.", "..#......", ".....#...", ".........")
    return Maze(rows, rewards=Rewards(step=0.0), gamma=0.95).world("enter")


def from_gymnasium(id: str, *, gamma: float = 1.0, **kwargs: Any) -> World:
    """Any Gymnasium environment with a `P` table, with its own state and action numbers.

    `kwargs` go to `gymnasium.make`. The model has no time limit. An environment that gives no
    `initial_state_distrib` starts where `reset(seed=0)` does. ValueError if it has no table.
    """
    import gymnasium

    try:
        env: Any = gymnasium.make(id, **kwargs).unwrapped
    except (gymnasium.error.Error, ImportError, KeyError, TypeError) as error:
        raise ValueError(f"Gymnasium cannot make {id!r}: {error}") from error
    with env:
        if not (hasattr(env, "P") and isinstance(env.action_space, gymnasium.spaces.Discrete)):
            raise ValueError(f"{id} has no transition table P")
        if getattr(env, "fickle_passenger", False):
            raise ValueError(f"{id}: the table P leaves out what a fickle passenger does")
        actions = range(env.action_space.n)
        table = [[env.P[state][action] for action in actions] for state in range(len(env.P))]
        start = getattr(env, "initial_state_distrib", None)
        model = Model.from_table(table, env.reset(seed=0)[0] if start is None else start, gamma)
        return _describe(_with_absorbing_ends(model), env)


def _with_absorbing_ends(model: Model) -> Model:
    """Make states that are entered only at the end worth 0. Gymnasium may list moves for them."""
    live = reachable(model)
    last = model.next_state[live[:, None, None] & model.terminated & (model.probability > 0)]
    states = np.arange(model.n_states)
    at_end = (np.isin(states, last) & ~live)[:, None, None]
    return replace(
        model,
        next_state=np.where(at_end, states[:, None, None], model.next_state),
        reward=np.where(at_end, 0.0, model.reward),
        terminated=at_end | model.terminated,
    )


def _describe(model: Model, env: Any) -> World:
    match type(env).__name__:
        case "FrozenLakeEnv":
            layout = tuple(b"".join(row).decode().translate(_LAKE_SYMBOLS) for row in env.desc)
            return _on_grid(model, ("left", "down", "right", "up"), layout)
        case "CliffWalkingEnv":
            return _on_grid(model, ACTION_NAMES, _CLIFF)
        case "TaxiEnv":
            return World(model, ("down", "up", "right", "left", "pick up", "drop off"))
    return World(model, tuple(f"action {action}" for action in range(model.n_actions)))


def _on_grid(model: Model, action_names: tuple[str, ...], layout: tuple[str, ...]) -> World:
    cells = tuple(divmod(state, len(layout[0])) for state in range(model.n_states))
    return World(model, action_names, layout, cells)


def _open_grid(layout: tuple[str, ...], wind: tuple[int, ...] | None = None) -> World:
    """A grid without walls or slips that costs 1 a step."""
    height, width, symbols = len(layout), len(layout[0]), "".join(layout)

    def outcome(state: int, down: int, right: int) -> tuple[float, int, float, bool]:
        if symbols[state] == "G":
            return 1.0, state, 0.0, True
        row, column = divmod(state, width)
        row = min(max(row + down - (wind[column] if wind else 0), 0), height - 1)
        next_state = row * width + min(max(column + right, 0), width - 1)
        if symbols[next_state] == "C":
            return 1.0, symbols.index("S"), -100.0, False
        return 1.0, next_state, -1.0, symbols[next_state] == "G"

    table = [[[outcome(state, *move)] for move in MOVES] for state in range(len(symbols))]
    origin = "S" if "S" in symbols else "."
    start = [(symbol == origin) / symbols.count(origin) for symbol in symbols]
    return _on_grid(Model.from_table(table, start), ACTION_NAMES, layout)
