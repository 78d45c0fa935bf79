"""The worlds of Sutton and Barto's "Reinforcement Learning" (2nd ed.), and Gymnasium's tables.

In the textbook grids every cell but a wall is a state, row by row, and goals are worth 0.
"""

import inspect
import itertools
from dataclasses import replace
from typing import Any

from reference.blackjack import blackjack
from reference.maze import ACTION_NAMES, MOVES, Maze, Rewards
from reference.model import Model, World
from reference.tables import from_table, with_absorbing_ends

_BLACKJACK_IDS = ("Blackjack-v0", "Blackjack-v1")
_OLDER_IDS = (
    "CliffWalking-v0",
    "FrozenLake-v0",
    "FrozenLake8x8-v0",
    "Taxi-v2",
    "Taxi-v3",
    "Taxi-v4",
)
"""Each has the table of the version that Gymnasium has today, but for one wall in Taxi-v2."""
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
    """Blackjack, or any Gymnasium environment with a `P` table, with its own states and actions.

    Gym's older ids, such as `Taxi-v2`, are understood too. `kwargs` go to `gymnasium.make`. The
    model has no time limit. ValueError if the environment has no table.
    """
    if id in _BLACKJACK_IDS:
        world = _blackjack(**kwargs)
    else:
        with _make(id, kwargs) as env:
            if id == "Taxi-v2":
                _remove_later_wall(env)
            world = from_environment(env)
    return replace(world, model=replace(world.model, gamma=gamma))


def from_environment(env: Any) -> World:
    """An environment that has a table `P`, written for Gymnasium or for the older gym.

    One that gives no distribution of start states starts where `reset` does.
    """
    env = getattr(env, "unwrapped", env)
    if not hasattr(env, "P"):
        raise ValueError(f"{type(env).__name__} has no transition table P")
    if getattr(env, "fickle_passenger", False):
        raise ValueError("the table P leaves out what a fickle passenger does")
    if not type(env).__module__.startswith("gymnasium.envs.toy_text"):
        return from_table(env.P, _start_of(env))
    table = [[row[action] for action in sorted(row)] for _, row in sorted(env.P.items())]
    return _describe(with_absorbing_ends(Model.from_table(table, env.initial_state_distrib)), env)


def _blackjack(natural: bool = False, sab: bool = False) -> World:
    if natural and not sab:
        raise ValueError("natural = true cannot be modelled: a state does not show a natural")
    return blackjack()


def _make(id: str, kwargs: dict[str, Any]) -> Any:
    import gymnasium

    if id in _OLDER_IDS and id not in gymnasium.registry:
        name = id.partition("-")[0]
        id = max(spec.id for spec in gymnasium.registry.values() if spec.id.startswith(name + "-"))
    try:
        return gymnasium.make(id, **kwargs).unwrapped
    except (gymnasium.error.Error, ImportError, KeyError, TypeError) as error:
        raise ValueError(f"Gymnasium cannot make {id!r}: {error}") from error


def _remove_later_wall(taxi: Any) -> None:
    """Taxi-v3 added a wall between columns 1 and 2 of row 1."""
    for passenger, destination in itertools.product(range(5), range(4)):
        west, east = (taxi.encode(1, column, passenger, destination) for column in (1, 2))
        taxi.P[west][2], taxi.P[east][3] = [(1.0, east, -1, False)], [(1.0, west, -1, False)]


def _start_of(env: Any) -> Any:
    for name in ("initial_state_distrib", "isd"):
        if (chances := getattr(env, name, None)) is not None:
            return dict(enumerate(chances))
    if not hasattr(env, "reset"):
        return None
    first = env.reset(seed=0) if "seed" in inspect.signature(env.reset).parameters else env.reset()
    has_info = isinstance(first, tuple) and len(first) == 2 and isinstance(first[1], dict)
    return first[0] if has_info else first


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
