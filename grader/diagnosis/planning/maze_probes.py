"""Explains a wrong policy in a KUI maze, with the help of public mazes that are made to tell.

A policy on one maze fits many mistakes by chance, so a cause must hold on these as well.
"""

import functools
import random
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.planning import by_policy, stopping, worked
from grader.diagnosis.planning.problem import Problem, problem_of
from grader.findings import naming
from reference.maze import Maze, Rewards, Slip
from reference.model import Bools

Ask = Callable[[Problem], Bools | None]
"""Runs the planner, and gives its policy if it has one."""

EPSILON = 0.001
_TOLERANCE = 0.01
_ROWS = (
    "..D....G..",
    ".#.....#..",
    "...#.D....",
    "S.....#..D",
    "..D.......",
    "....#..D..",
    ".#.....#..",
    "G...D.....",
)
_WORLDS = ((0.72, Slip(0.55, 0.3, 0.05, 0.1)), (0.87, Slip(0.7, 0.1, 0.2)))
_CORRIDOR, _CLOCK = 14, 34


@functools.lru_cache(maxsize=8)
def general(fresh: int = 0) -> tuple[Problem, ...]:
    """Each cell has a reward of its own, so that nearly any wrong backup changes some action."""
    rng, problems = random.Random(fresh), []
    for gamma, slip in _WORLDS:
        maze = Maze(_ROWS, slip, Rewards(step=-9, goal=140, danger=-110))
        free = (cell for cell in maze.cells if _ROWS[cell[0]][cell[1]] in ".S")
        tolls = tuple((*cell, -1 - int(1800 * rng.random()) / 100) for cell in free)
        problems.append(problem_of(replace(maze, cell_rewards=tolls), gamma, _TOLERANCE))
    return tuple(problems)


def _waiting(with_clock: bool) -> Problem:
    """Rows in which one choice turns only when news of a far goal has come along a corridor.

    No other action changes meanwhile, so a planner that stops once its policy is stable gets that
    choice wrong. A clock is a longer corridor in which an action changes at every sweep, which
    keeps such a planner going. Each row is mirrored, as sweeps in place are quick in one direction.
    """
    rising = [-0.02 * (_CORRIDOR - place) for place in range(_CORRIDOR)]
    paid = [[0.0, -0.5, -20.0, *rising, 100.0]]
    paid += [[1.0, *[-0.01] * _CLOCK, 100.0]] * with_clock
    paid += [row[::-1] for row in paid]
    width = max(map(len, paid))
    lines = [f"G{'.' * (len(row) - 2)}G".ljust(width, "#") for row in paid]
    rows = f"\n{'#' * width}\n".join(lines).replace(".", "S", 1).split()
    rewards = ((2 * r, c, one) for r, row in enumerate(paid) for c, one in enumerate(row))
    return problem_of(Maze(tuple(rows), cell_rewards=tuple(rewards)), 0.95, _TOLERANCE)


WAITING = _waiting(with_clock=False)
FALLING = problem_of(Maze(_ROWS, _WORLDS[1][1], Rewards(-9, 0, -110)), _WORLDS[1][0], _TOLERANCE)
"""Nothing pays, so values only fall, and a stopping test without `abs` is met at once."""


def explain(problem: Problem, chosen: Bools, ask: Ask, improves: bool) -> Finding:
    """The one finding for a policy that has a wrong state."""
    if fault := by_policy.fault_of_form(problem, chosen):
        return fault
    probed = [(probe, answer) for probe in general() if (answer := ask(probe)) is not None]

    def matches(answers: list[by_policy.Answered]) -> list[Finding]:
        with np.errstate(all="ignore"):
            return by_policy.matches([*answers, (problem, chosen)], problem.model.gamma, improves)

    found = []
    if len(probed) == len(_WORLDS):
        found = matches(probed)
        is_right_elsewhere = all(probe.share(answer) == 1 for probe, answer in probed)
        if not found and is_right_elsewhere and (falling := ask(FALLING)) is not None:
            # A wrong backup would have shown on the other probes.
            found = [f for f in matches([(FALLING, falling)]) if f.code == stopping.FEW_SWEEPS.code]
    if not found and _stops_when_stable(ask):
        found = [(stopping.ONE_SWEEP_EVALUATION if improves else stopping.STOPS_ON_POLICY).found()]
    wrong, count = len(problem.wrong_states(chosen)), problem.decisions.sum()
    finding = naming.name(found, worked.wrong_action(problem, chosen), by_policy.UNKNOWN)
    detail = f"Your action is not a best one in {wrong} of the {count} states."
    return finding.but(detail=detail)


def hangs_on_ties(problem: Problem, ask: Ask) -> bool:
    """Whether the maze has ties, and the planner is right once tiny tolls have removed them."""
    assert problem.maze
    if not (problem.solution.optimal_actions().sum(axis=1) > 1)[problem.decisions].any():
        return False
    rng, paid = random.Random(0), problem.model.reward[:, 0, 0]
    size = 1e-3 * np.abs(paid).max()
    pairs = zip(problem.maze.cells, paid, strict=True)
    tolls = tuple((*cell, reward - size * rng.random()) for cell, reward in pairs)
    maze = replace(problem.maze, cell_rewards=tolls)
    untied = problem_of(maze, problem.model.gamma, max(problem.tolerance, _TOLERANCE))
    return (chosen := ask(untied)) is not None and untied.share(chosen) == 1


def _stops_when_stable(ask: Ask) -> bool:
    """It gets only the waiting choices wrong, and gets them right when a clock keeps it going."""
    if (chosen := ask(WAITING)) is None or not 0 < len(WAITING.wrong_states(chosen)) <= 4:
        return False
    timed = _waiting(with_clock=True)
    return (chosen := ask(timed)) is not None and timed.share(chosen) == 1
