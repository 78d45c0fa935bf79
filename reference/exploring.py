"""Q-learning whose epsilon and alpha change at every step, and mazes that tempt it to settle."""

import random
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reference.formulas import td_update
from reference.generate import distances_from
from reference.maze import Maze
from reference.model import Model
from reference.sampling import Sampler
from reference.training import Budget, Learned

StepRate = Callable[[int, int], float]
"""A rate, given how many steps have been taken and a count that includes the present one."""

_LEAST_STEPS = 5
_NEARER_BY = 3
"""Steps. With goals of 10 and 20 at -1 a step, the far one stays clearly the better."""


def scheduled_q_learning(
    model: Model,
    rng: random.Random,
    *,
    epsilon: StepRate,
    alpha: StepRate,
    episodes: int | None = None,
    steps: int | None = None,
    max_steps: int | None = None,
) -> Learned:
    """`epsilon` counts the visits to the state, and `alpha` the tries of the action there.

    Of tied actions it takes the first, so with epsilon 0 nothing about it is random.
    """
    budget, world = Budget(episodes, steps, max_steps), Sampler(model, rng.random)
    q: list[list[float]] = np.where(model.allowed, 0.0, -np.inf).tolist()
    offered = [np.flatnonzero(row).tolist() for row in model.allowed]
    tries, taken = [[0] * model.n_actions for _ in q], 0
    for _, limit in budget:
        state, total, length, terminated = world.reset(), 0.0, 0, False
        while not terminated and length < limit:
            values, counts = q[state], tries[state]
            action = values.index(max(values))
            if rng.random() < epsilon(taken, sum(counts) + 1):
                action = offered[state][int(rng.random() * len(offered[state]))]
            next_state, reward, terminated = world.step(state, action)
            counts[action] += 1
            next_value = 0.0 if terminated else max(q[next_state])
            step_size = alpha(taken, counts[action])
            values[action] = td_update(values[action], reward, next_value, step_size, model.gamma)
            state, total, length, taken = next_state, total + reward, length + 1, taken + 1
        budget.record(total, length)
    return budget.learned(model, q)


def with_two_goals(maze: Maze, rng: random.Random) -> Maze:
    """Replace the goals by a far one and, off the way to it, a nearer one of half the reward.

    The far one lies half the height plus width from the start, or 5 steps if that is more. A maze
    that has no room for them is returned as it is.
    """
    floor = set(maze.cells) - set(maze.dangers)
    steps = max(_LEAST_STEPS, (maze.height + maze.width) // 2)
    from_start = distances_from(maze.start, floor)
    nears, fars = (
        sorted(cell for cell, distance in from_start.items() if distance == wanted)
        for wanted in (steps - _NEARER_BY, steps)
    )
    beside = {near: distances_from(near, floor, limit=_NEARER_BY) for near in nears}
    places = [(near, far) for near in nears for far in fars if far not in beside[near]]
    if not places:
        return maze
    near, far = places[int(rng.random() * len(places))]
    grid = [list(row.replace("G", ".")) for row in maze.rows]
    for row, column in (near, far):
        grid[row][column] = "G"
    half = ((*near, maze.rewards.goal / 2),)
    return replace(maze, rows=tuple(map("".join, grid)), cell_rewards=half)
