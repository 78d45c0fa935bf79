"""Judges the steps that a model was counted from. A model of a few actions is trivially right."""

import random
from collections.abc import Iterator

import numpy as np

from grader.cases import effort
from grader.cases.case import Case
from grader.core.records import Finding
from grader.diagnosis.model.counting import Tally
from grader.findings.naming import Mistake
from grader.replay import episodes
from grader.replay.chance import FALSE_ALARM
from reference.evaluation import reachable
from reference.model import Ints
from reference.model_based import Experience, gather
from reference.policies import uniform_policy

_WALKS = 3
_SPARE_EPISODES = 2
"""How many episodes may be left unfinished: a trial at the start, and the last."""

_UNTRIED = Mistake(
    "actions-left-untried",
    "You never tried some actions, so your model cannot say where they lead.",
    "Choose every action at random, and reset only when a step is terminated or truncated.",
)
_TRIVIAL = Mistake(
    "too-little-experience",
    "You tried far fewer states and actions than a random walk does, too few to learn a model.",
    _UNTRIED.hint,
)


def walks(case: Case) -> Iterator[Experience]:
    """What right learners gather, the same at every call."""
    model, given = case.world.model, case.parameters
    for rng in map(random.Random, range(_WALKS)):
        effort.spend(given.steps)
        yield gather(
            model, uniform_policy(model), rng, steps=given.steps, max_steps=given.max_steps
        )


def tries(case: Case, walk: Experience) -> Ints:
    """Of each action in each reachable state."""
    counts = np.zeros(case.world.model.allowed.shape, int)
    np.add.at(counts, (walk.state, walk.action), 1)
    return np.asarray(counts[reachable(case.world.model)])


def gap(case: Case, tally: Tally) -> Finding | None:
    """Untried actions are a fault only if the learner, and not luck, left them so."""
    tried = tally.tried[reachable(case.world.model)]
    if tried.all():
        return None
    if stuck := episodes.missing_reset(tally.experience):
        return stuck
    if _shuns_an_action(tally) or _cuts_episodes_short(case, tally):
        return _UNTRIED.found(
            f"Of the {tried.size} pairs of a state and an action, you never tried {(~tried).sum()}."
        )
    return None


def too_little(case: Case, tally: Tally) -> Finding | None:
    """Why the steps cannot show that the learner counts and solves, if they cannot."""
    if few := episodes.too_few(tally.experience, case.parameters.steps):
        return few
    tried = tally.tried[reachable(case.world.model)]
    if tried.mean() >= 1 / 2:
        return None
    usual = min(np.count_nonzero(tries(case, walk)) for walk in walks(case))
    # Short walks differ widely, so one that shows no fault of its own gets more room.
    if tried.sum() >= usual * (1 / 2 if gap(case, tally) else 1 / 4):
        return None
    detail = f"You tried {tried.sum()} state-action pairs, and a random walk tries about {usual}."
    return episodes.missing_reset(tally.experience) or _TRIVIAL.found(detail)


def _shuns_an_action(tally: Tally) -> bool:
    """Whether it left an action untried in a state that it visited too often for luck."""
    visits = tally.counts.sum(axis=(1, 2))[~tally.tried.all(axis=1)].max(initial=0)
    chance = (1 - 1 / tally.tried.shape[1]) ** visits
    return bool(chance * tally.tried.size < FALSE_ALARM)


def _cuts_episodes_short(case: Case, tally: Tally) -> bool:
    steps = tally.experience
    ended = steps.terminated[steps.episode_starts + steps.episode_lengths - 1]
    unfinished = ~ended & (steps.episode_lengths < case.parameters.max_steps)
    return bool(np.count_nonzero(unfinished) > _SPARE_EPISODES)
