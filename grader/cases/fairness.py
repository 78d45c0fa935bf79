"""Whether a world tells learning from luck."""

import math
import random
from dataclasses import replace
from itertools import islice

import numpy as np

from grader.cases.quality import MISSING, Policy, Yardstick
from reference.generate import distances_from
from reference.learning import q_learning
from reference.maze import MOVES, Maze
from reference.model import Bools, Floats
from reference.planning import solve

# What a generated maze must meet. These are fixed, so that a change of scoring never changes it.
_BLIND_BELOW = 0.5
_GOAL_CHANCE = 0.8
_ALPHA = 0.1
_NOISY_TABLES, _NOISY_MISSES, _NOISY_QUALITY = 100, 1, 0.9
_LEARNER_QUALITY = 0.95
_LEARNER_EPSILONS = (0.1, 0.1, 0.2, 0.1, 0.3, 0.1)
_LEARNER_STEPS = 50_000
_STEPS_FOR_EACH_STATE = 400


def blind_policies(yardstick: Yardstick) -> dict[str, Policy]:
    """Policies that take no learning, by a description that fits "a policy that ..."."""
    model, danger = yardstick.model, yardstick.ends_on("D")
    policies: dict[str, Policy] = {"moves at random": [MISSING] * model.n_states}
    for action, name in enumerate(yardstick.world.action_names):
        policies[f"always chooses {name}"] = np.where(model.allowed[:, action], action, MISSING)
    policies["never finishes"] = _seeking(yardstick, -model.terminated.astype(float))
    if danger.any():
        policies["runs into the nearest danger"] = _seeking(yardstick, danger)
    return policies


def best_blind(yardstick: Yardstick) -> tuple[str, float]:
    qualities = {name: yardstick.quality(one) for name, one in blind_policies(yardstick).items()}
    return max(qualities.items(), key=lambda item: item[1])


def flaw(yardstick: Yardstick) -> str | None:
    """Why quality has no meaning in this world, if it has none."""
    at_random = [MISSING] * yardstick.model.n_states
    reached = yardstick.decisions[:, None, None] & (yardstick.model.probability > 0)
    goals = (yardstick.symbols == "G")[yardstick.model.next_state]
    if goals.any() and not (reached & goals).any():
        return "no goal can be reached from the start"
    if not math.isfinite(yardstick.length):
        return "the best policy never finishes; make the goal worth the way there"
    if not yardstick.scale > 0 or not math.isfinite(yardstick.return_of(at_random)):
        return "the best policy collects no reward, so nothing can be measured against it"
    return None


def is_testing(yardstick: Yardstick) -> bool:
    """The best policy heads for the goal, and no blind one comes near it."""
    return (
        flaw(yardstick) is None
        and yardstick.chance_of("G", yardstick.solution.policy) >= _GOAL_CHANCE
        and best_blind(yardstick)[1] < _BLIND_BELOW
    )


def is_guessable(maze: Maze, yardstick: Yardstick) -> bool:
    """Whether an agent that is shown the free cells does well by heading for the farthest one."""
    floor = set(maze.cells)
    from_start = distances_from(maze.start, floor)
    greatest = max(from_start.values())
    for target in (cell for cell, distance in from_start.items() if distance == greatest):
        near = distances_from(target, floor)
        policy = [
            np.argmin([near.get((row + down, column + right), math.inf) for down, right in MOVES])
            for row, column in maze.cells
        ]
        if yardstick.quality(np.array(policy)) >= _BLIND_BELOW:
            return True
    return False


def is_learnable(yardstick: Yardstick) -> bool:
    """A plain Q-learner with a constant alpha clears full marks, seed after seed."""
    return _withstands_noise(yardstick) and all(
        _learnt_quality(yardstick, seed, epsilon) >= _LEARNER_QUALITY
        for seed, epsilon in enumerate(_LEARNER_EPSILONS)
    )


def _withstands_noise(yardstick: Yardstick) -> bool:
    """With a constant alpha, Q never settles: it wanders around Q* with a known variance.

    Drawing such tables is far cheaper than learning them, and finds the mazes in which a near tie
    hides a costly choice. A handful of real runs misses those.
    """
    model, best = yardstick.model, yardstick.solution
    if not np.isfinite(best.q[yardstick.decisions]).all():
        return True  # Forbidden or hopeless actions: the real runs decide.
    values, q = np.nan_to_num(best.values, neginf=0), np.nan_to_num(best.q, neginf=0)
    td_targets = model.reward + model.gamma * values[model.next_state] * ~model.terminated
    variance = (model.probability * (td_targets - q[..., None]) ** 2).sum(axis=2)
    spread = np.sqrt(variance * _ALPHA / (2 - _ALPHA))
    normal = np.random.RandomState(0).standard_normal  # Its stream is fixed across versions.
    tables = (q.round(9) + spread * normal(q.shape) for _ in range(_NOISY_TABLES))
    misses = (1 for table in tables if yardstick.quality(table.argmax(axis=1)) < _NOISY_QUALITY)
    return sum(islice(misses, _NOISY_MISSES + 1)) <= _NOISY_MISSES


def _learnt_quality(yardstick: Yardstick, seed: int, epsilon: float) -> float:
    steps = max(_LEARNER_STEPS, _STEPS_FOR_EACH_STATE * yardstick.model.n_states)
    learned = q_learning(
        yardstick.model, random.Random(seed), steps=steps, alpha=_ALPHA, gamma=0.99, epsilon=epsilon
    )
    return yardstick.quality(learned.policy)


def _seeking(yardstick: Yardstick, reward: Floats | Bools) -> Policy:
    return solve(replace(yardstick.paying(reward), gamma=0.99)).policy
