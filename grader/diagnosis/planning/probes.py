"""Worlds as planners are given them, and probes: the same world with other numbers.

A probe keeps the states, the actions, the terminal states and what a reward depends on, so code and
adapters that rely on any of those still work. Its rewards are large beside the tolerance, and its
values settle within some twenty sweeps, so it shows the backup whenever the planner stops.
"""

import random
from dataclasses import replace

import numpy as np

from reference.evaluation import evaluate
from reference.model import Floats, Ints, Model, World
from reference.planning import solve

END = "TERMINAL_STATE"
_CHANCE_OF_ENDING = 0.35
_OTHER_ACTIONS = 0.3
"""The share of states in which a policy that is to be evaluated is not the optimal one."""


def with_end_state(world: World) -> World:
    """Code may ignore `done`, so every outcome that ends an episode must lead to a terminal state.

    Where one does not, as when a player sticks in Blackjack, it leads to one more state.
    """
    model = world.model
    loose = model.terminated & ~model.absorbing[model.next_state] & (model.probability > 0)
    if not (loose & model.allowed[:, :, None]).any():
        return world
    end, row = model.n_states, ((0, 1), (0, 0), (0, 0))
    probability = np.pad(model.probability, row)
    probability[end, :, 0] = 1.0
    extended = Model(
        np.pad(np.where(loose, end, model.next_state), row, constant_values=end),
        probability,
        np.pad(model.reward, row),
        np.pad(model.terminated, row, constant_values=True),
        np.pad(model.start, row[0]),
        model.gamma,
        np.pad(model.allowed, row[:2], constant_values=True),
    )
    states = world.states and (*world.states, END)
    cells = world.cells and (*world.cells, world.cells[0])  # It is never drawn.
    return replace(world, model=extended, states=states, cells=cells)


def redrawn(model: Model, rng: random.Random, lowest: int, highest: int, unit: float) -> Model:
    """With other probabilities, and rewards between `lowest` and `highest` units."""
    draw = np.random.RandomState(rng.getrandbits(32))  # Its stream is fixed across versions.
    live = (model.probability > 0) & ~model.absorbing[:, None, None]
    kind = _what_rewards_depend_on(model)
    weights = np.where(live, draw.randint(1, 10, live.shape), model.probability)
    totals = weights.sum(axis=2, keepdims=True)
    model = replace(model, probability=weights / np.where(totals > 0, totals, 1))
    if can_end_anywhere(model):
        model = _ending_anywhere(model, draw)
    _, group = np.unique(_groups(model)[kind], return_inverse=True)
    rewards = draw.randint(lowest, highest + 1, group.max() + 1)[group].reshape(model.reward.shape)
    return replace(model, reward=np.where(model.absorbing[:, None, None], 0.0, unit * rewards))


def ending_at_once(model: Model, states: Ints) -> Model:
    """In these states every outcome ends the episode, so a value is only an expected reward."""
    ends, kind = np.flatnonzero(model.absorbing), _what_rewards_depend_on(model)
    moved = (
        ~model.absorbing[model.next_state]
        & np.isin(np.arange(model.n_states), states)[:, None, None]
    )
    next_state = np.where(moved, ends[model.next_state % len(ends)], model.next_state)
    model = replace(model, next_state=next_state, terminated=model.terminated | moved)
    live = (model.probability > 0) & ~model.absorbing[:, None, None]
    _, one, group = np.unique(_groups(model)[kind][live], return_index=True, return_inverse=True)
    reward = model.reward.copy()
    reward[live] = model.reward[live][one][group]
    return replace(model, reward=reward)


def can_end_anywhere(model: Model) -> bool:
    """Whether its probes give each action a chance to end the episode, so that any gamma will do.

    Those of a world in which each action has one outcome do not, for code may rely on that.
    """
    return bool(model.absorbing.any() and ((model.probability > 0).sum(axis=2) > 1).any())


def without_ties(model: Model) -> Model:
    """Nearly the same world, in which actions that lead to different states do not tie."""
    _, group = np.unique(_groups(model)[_what_rewards_depend_on(model)], return_inverse=True)
    noise = np.random.RandomState(0).random_sample(group.max() + 1)[group]
    size = 1e-3 * np.abs(model.reward).max() * ~model.absorbing[:, None, None]
    return replace(model, reward=model.reward - size * noise.reshape(model.reward.shape))


def has_ties(model: Model) -> bool:
    return bool((solve(model).optimal_actions().sum(axis=1) > 1)[~model.absorbing].any())


def some_policy(model: Model, rng: random.Random, is_random: bool) -> Floats:
    """A policy to evaluate, which is neither optimal nor hopeless, and has finite values."""
    draw, optimal = np.random.RandomState(rng.getrandbits(32)), solve(model).policy
    weights = draw.randint(1, 10, model.allowed.shape) * model.allowed
    others = (draw.random_sample(weights.shape) * model.allowed).argmax(axis=1)
    actions = np.where(draw.random_sample(len(optimal)) < _OTHER_ACTIONS, others, optimal)
    actions = np.where(np.isfinite(evaluate(model, actions)), actions, optimal)
    policy = np.eye(model.n_actions)[actions]
    return 0.6 * policy + 0.4 * weights / weights.sum(axis=1)[:, None] if is_random else policy


def _ending_anywhere(model: Model, draw: np.random.RandomState) -> Model:
    live = model.allowed & ~model.absorbing[:, None]
    ends = draw.choice(np.flatnonzero(model.absorbing), live.shape)
    chance = (_CHANCE_OF_ENDING * live)[..., None]
    return replace(
        model,
        next_state=np.dstack([ends, model.next_state]),
        probability=np.dstack([chance, (1 - chance) * model.probability]),
        reward=np.dstack([np.zeros(live.shape), model.reward]),
        terminated=np.dstack([np.ones_like(live), model.terminated]),
    )


def _groups(model: Model) -> list[Ints]:
    """Numbers for the outcomes: by state, by next state, by state and action, and by all three."""
    indices: Ints = np.indices(model.next_state.shape)
    state, action = indices[0], indices[1]
    pair = state * model.n_actions + action
    return [state, model.next_state, pair, pair * model.n_states + model.next_state]


def _what_rewards_depend_on(model: Model) -> int:
    """The first of `_groups` within which all rewards are equal."""
    live = (model.probability > 0) & (model.allowed & ~model.absorbing[:, None])[..., None]
    rewards, groups = model.reward[live], _groups(model)
    for kind, numbers in enumerate(groups):
        _, first, group = np.unique(numbers[live], return_index=True, return_inverse=True)
        if (rewards == rewards[first][group]).all():
            return kind
    return len(groups) - 1
