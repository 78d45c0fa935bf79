"""Replays an agent's steps through gradient descent on linear features, rightly or mistakenly."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.replay.episodes import spans
from grader.sandbox.experience import Experience
from reference.linear import sgd_step
from reference.model import Floats

TOLERANCE = 1e-4
"""Of the largest weight. None of 1,020 right runs failed, and float32 stayed within 2e-6."""
_DIVERGED = 1e12


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool


class Moment(NamedTuple):
    """All that the target of one update can depend on."""

    episode: int
    steps: Sequence[Step]
    """The whole episode."""
    t: int
    gamma: float
    weights: Floats
    features: Floats

    @property
    def step(self) -> Step:
        return self.steps[self.t]

    def q(self, state: int) -> list[float]:
        return list((self.features[state] @ self.weights).tolist())


Target = Callable[[Moment], float | None]
"""None skips the update."""
Descent = Callable[[Floats, Floats, float, float], Floats]
"""(weights, features, target, alpha) to new weights."""


@dataclass(frozen=True)
class Rule:
    target: Target
    alpha: float
    gamma: float
    descend: Descent = sgd_step
    backward: bool = False
    """Each episode's updates run from its last step to its first."""
    forgets: bool = False
    """Each episode begins with zero weights."""
    stuck: bool = False
    """Every update takes the features of the episode's first state."""


class Update(NamedTuple):
    moment: Moment
    target: float | None
    weights: Floats
    """Afterwards."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """One run: what the agent went through, and the weights that it returned."""

    experience: Experience
    features: Floats
    """Of shape (states, actions, features)."""
    weights: Floats

    @cached_property
    def episodes(self) -> list[list[Step]]:
        seen = self.experience
        columns = (seen.states, seen.actions, seen.rewards, seen.next_states, seen.terminated)
        steps = list(map(Step, *(column.tolist() for column in columns)))
        return [steps[first:end] for first, end in spans(seen)]

    def replay(self, rule: Rule) -> list[Update]:
        """An update for each step, in the order in which they are made."""
        with np.errstate(all="ignore"):
            return list(self._updates(rule))

    def fits(self, rule: Rule) -> bool | None:
        """Whether the rule gives the returned weights. None if it diverges, which tells nothing."""
        return agree(self.weights, self.replay(rule)[-1].weights)

    def _updates(self, rule: Rule) -> Iterator[Update]:
        weights = zero = np.zeros(self.features.shape[2])
        for episode, steps in enumerate(self.episodes):
            weights = zero if rule.forgets else weights
            for t in range(len(steps))[:: -1 if rule.backward else 1]:
                moment = Moment(episode, steps, t, rule.gamma, weights, self.features)
                if (target := rule.target(moment)) is not None:
                    active = self.features[steps[0 if rule.stuck else t].state, steps[t].action]
                    weights = rule.descend(weights, active, target, rule.alpha)
                yield Update(moment, target, weights)


def agree(theirs: Floats, replayed: Floats) -> bool | None:
    """None if the replayed weights have diverged."""
    size = float(np.abs(replayed).max())
    if math.isnan(size) or size > _DIVERGED:
        return None
    return bool((np.abs(theirs - replayed) <= TOLERANCE * size).all())
