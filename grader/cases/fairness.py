"""Whether a world tells learning from luck."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from grader.cases import effort, plain_learner
from grader.cases.quality import MISSING, Policy, Yardstick
from reference.generate import distances_from
from reference.maze import MOVES, Maze
from reference.model import Bools, Floats, Model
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
_LEARNER_GAMMA = 0.99

_FEW_STATES = 60
"""Up to here, the noisy tables cost less than a run of the learner, and so are tried first."""


def blind_policies(yardstick: Yardstick) -> dict[str, Policy]:
    """Policies that take no learning, by a description that fits "a policy that ..."."""
    return {name: make() for name, make in _blind_makers(yardstick).items()}


def _blind_makers(yardstick: Yardstick) -> dict[str, Callable[[], Policy]]:
    model, danger = yardstick.model, yardstick.ends_on("D")
    makers: dict[str, Callable[[], Policy]] = {
        "moves at random": lambda: [MISSING] * model.n_states
    }
    for action, name in enumerate(yardstick.world.action_names):
        makers[f"always chooses {name}"] = partial(_always, model, action)
    makers["never finishes"] = partial(_seeking, yardstick, -model.terminated.astype(float))
    if danger.any():
        makers["runs into the nearest danger"] = partial(_seeking, yardstick, danger)
    return makers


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
    # The tests that most often fail come first: in a large maze, a danger is the quick way out.
    blind = (make() for make in reversed(_blind_makers(yardstick).values()))
    return (
        yardstick.chance_of("G", yardstick.solution.policy) >= _GOAL_CHANCE
        and flaw(yardstick) is None
        and all(yardstick.quality(policy) < _BLIND_BELOW for policy in blind)
    )


def is_guessable(maze: Maze, yardstick: Yardstick) -> bool:
    """Whether an agent that is shown the free cells does well by heading for the farthest one."""
    floor = set(maze.cells)
    from_start = distances_from(maze.start, floor)
    greatest = max(from_start.values())
    rows, columns = np.array(maze.cells).T + 1
    for target in (cell for cell, distance in from_start.items() if distance == greatest):
        effort.spend(4 * len(floor))
        near = distances_from(target, floor)
        bordered = np.full((maze.height + 2, maze.width + 2), math.inf)
        bordered[tuple(np.array(list(near)).T + 1)] = list(near.values())
        after_moves = [bordered[rows + down, columns + right] for down, right in MOVES]
        if yardstick.quality(np.argmin(after_moves, axis=0)) >= _BLIND_BELOW:
            return True
    return False


def is_learnable(yardstick: Yardstick) -> bool:
    """In this maze, a plain Q-learner with a constant alpha earns full marks, seed after seed."""
    runs = [partial(_learns, yardstick, *run) for run in enumerate(_LEARNER_EPSILONS)]
    noise = partial(_withstands_noise, yardstick)
    tests = (
        [noise, *runs] if yardstick.model.n_states <= _FEW_STATES else [runs[0], noise, *runs[1:]]
    )
    return all(test() for test in tests)


def noisy_qualities(yardstick: Yardstick, alpha: float) -> Iterator[float]:
    """With a constant alpha, Q never settles: it wanders around Q* with a known variance.

    This draws such tables, and gives the quality of each. That is far cheaper than learning them.
    It gives none if some action is forbidden or hopeless.
    """
    model, best = yardstick.model, yardstick.solution
    if not np.isfinite(best.q[yardstick.decisions]).all():
        return
    values, q = np.nan_to_num(best.values, neginf=0), np.nan_to_num(best.q, neginf=0)
    td_targets = model.reward + model.gamma * values[model.next_state] * ~model.terminated
    variance = (model.probability * (td_targets - q[..., None]) ** 2).sum(axis=2)
    spread = np.sqrt(variance * alpha / (2 - alpha))
    normal = np.random.RandomState(0).standard_normal  # Its stream is fixed across versions.
    while True:
        yield yardstick.quality((q.round(9) + spread * normal(q.shape)).argmax(axis=1))


def _withstands_noise(yardstick: Yardstick) -> bool:
    """This finds mazes in which a near tie hides a costly choice. A few real runs miss those."""
    qualities = islice(noisy_qualities(yardstick, _ALPHA), _NOISY_TABLES)
    misses = (1 for quality in qualities if quality < _NOISY_QUALITY)
    return sum(islice(misses, _NOISY_MISSES + 1)) <= _NOISY_MISSES


def _learns(yardstick: Yardstick, seed: int, epsilon: float) -> bool:
    model, rng = yardstick.model, random.Random(seed)
    steps = max(_LEARNER_STEPS, _STEPS_FOR_EACH_STATE * model.n_states)
    effort.spend(steps * (0.3 + model.n_states / 40_000))
    q = plain_learner.learn(model, rng, steps, _ALPHA, _LEARNER_GAMMA, epsilon)
    return yardstick.quality(q.argmax(axis=1)) >= _LEARNER_QUALITY


def _always(model: Model, action: int) -> Policy:
    return np.where(model.allowed[:, action], action, MISSING)


def _seeking(yardstick: Yardstick, reward: Floats | Bools) -> Policy:
    effort.spend_on_solving(yardstick.model.n_states)
    return solve(replace(yardstick.paying(reward), gamma=0.99)).policy
