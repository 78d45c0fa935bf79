"""Whether a learner's actions fit epsilon-greedy, and if not, in what way they depart from it.

Only actions that are surely not greedy are counted. Each of those has the chance
epsilon / n_actions, however ties are broken.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

import numpy as np

from grader.core.records import Finding
from grader.findings import common
from grader.findings.naming import Mistake
from grader.replay.chance import any_beyond_luck, is_beyond_luck
from reference.model import Bools, Floats, Ints

_SLACK = 0.02
"""Allows for the error in a rate that is estimated from a few hundred steps."""

_DECAYS = Mistake(
    "epsilon-decays",
    "Your agent explores less and less as training goes on.",
    "Do not lower epsilon. That is often wise, but in this task it must stay as it is given.",
)
_NEVER_DECAYS = Mistake(
    "epsilon-never-decays",
    "Your agent explores as much at the end of training as at the start.",
    "Check that you lower epsilon as the task says, and that your agent uses the new value.",
)
_DECAYS_EVERY_STEP = Mistake(
    "epsilon-decays-every-step",
    "Your epsilon falls too fast, about as fast as if it were lowered after every step.",
    "Check that you lower epsilon once for each episode, and by the formula in the task.",
)
_OFF_SCHEDULE = Mistake(
    "wrong-epsilon-schedule",
    "Your agent's share of random actions does not follow the schedule for epsilon in the task.",
    "Print epsilon in the first, a middle and the last episode, and compare it with the formula.",
)
_RANDOM_UNLESS_POSITIVE = Mistake(
    "random-unless-positive",
    "Your agent acts at random whenever the best value in its state is not above zero.",
    "Zero and negative values can be the best ones. Explore only with probability epsilon.",
)
OTHER = Mistake(
    "not-epsilon-greedy",
    "Your agent's actions are not epsilon-greedy on its own Q-values.",
    "Try your choice of action many times on one row of values, negative ones too, and count.",
)
_ALWAYS_RANDOM = common.WRONG_EPSILON.reworded(
    "always",
    message="Your agent always acts at random, whatever its Q-values say.",
    hint="With probability 1 - epsilon, take the action that has the highest value.",
)
_NEVER_THE_BEST = common.BIASED_EXPLORATION.reworded(
    "greedy",
    message="Your agent takes a worse action somewhat more often than epsilon allows.",
    hint="Check that the random action is drawn from all the actions, the best one included, and "
    "that the greedy action always has the highest value.",
)


@dataclass(frozen=True, eq=False)
class Choices:
    """The steps of one run that can be judged."""

    worse: Bools
    """For each step and action, whether the action was surely not greedy."""
    strayed: Bools
    """Whether it was taken all the same."""
    offered: Ints
    """How many actions there were."""
    best: Floats
    """The highest value in the state."""
    epsilons: Floats
    """For each step, a column for each right way of timing a schedule."""
    every_step: Floats
    """Epsilon, had the schedule counted steps as episodes."""

    def __len__(self) -> int:
        return len(self.worse)

    def __getitem__(self, chosen: Any) -> "Choices":
        return Choices(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def epsilon(self) -> Floats:
        return self.epsilons[:, 0]

    @property
    def explored(self) -> Bools:
        return np.asarray(self.strayed.any(axis=1))

    @property
    def rate(self) -> float:
        """The constant epsilon that would explain how often it strayed."""
        return float(self.strayed.sum() / max(1e-9, self.chances(1.0).sum()))

    def chances(self, epsilon: Floats | float) -> Floats:
        return np.asarray(np.minimum(1, self.worse * (epsilon / self.offered)[:, None]))

    def is_right(self) -> bool:
        return any(self.follows(partial(_timed, way)) for way in range(self.epsilons.shape[1]))

    def follows(self, epsilon: Callable[["Choices"], Floats | float]) -> bool:
        """Overall, early and late, and whatever the sign of the best value."""
        place, count = np.arange(len(self)), len(self)
        times = place >= 0, place < count // 2, place >= count // 2, place < count // 8
        return self.fit(epsilon(self), (*times, self.best < 0, self.best == 0, self.best > 0))

    def fit(self, epsilon: Floats | float, groups: Sequence[Bools] = ()) -> bool:
        """For each action and for all together, within each group of steps or else overall."""
        members = np.array(groups or [np.ones(len(self), bool)], float)
        chances, across = self.chances(epsilon), np.ones((self.worse.shape[1], 1))
        together = self.strayed @ across > 0, np.minimum(1, chances @ across)
        return not (
            any_beyond_luck(*together, members) or any_beyond_luck(self.strayed, chances, members)
        )

    def halves(self) -> tuple["Choices", "Choices"]:
        return self[: len(self) // 2], self[len(self) // 2 :]


def explain(judged: Sequence[Choices], scheduled: bool) -> Finding:
    """The one mistake that fits all the runs, if there is one.

    A constant looks like an inverted epsilon in a single run, so their epsilons should differ.
    """
    if not any(one.strayed.any() for one in judged):
        return common.NO_EXPLORATION.found()
    fitting = list(_explanations(judged, scheduled))
    if len(fitting) == 1:
        return fitting[0]
    is_even = all(half.fit(half.rate) for one in judged for half in one.halves())
    return (_OFF_SCHEDULE if scheduled and (is_even or fitting) else OTHER).found()


def _explanations(judged: Sequence[Choices], scheduled: bool) -> Iterator[Finding]:
    def follow(epsilon: Callable[[Choices], Floats | float]) -> bool:
        return all(one.follows(epsilon) for one in judged)

    rate = float(np.average([one.rate for one in judged], weights=list(map(len, judged))))
    if follow(lambda one: 1 - one.epsilon):
        yield common.EPSILON_INVERTED.found()
    if scheduled and all(one.follows(partial(_constant, one.epsilon[0])) for one in judged):
        yield _NEVER_DECAYS.found()
    elif scheduled and follow(lambda one: one.every_step):
        yield _DECAYS_EVERY_STEP.found()
    elif rate < 1.05 and follow(lambda one: rate):
        yield _ALWAYS_RANDOM.found() if rate > 0.95 else common.WRONG_EPSILON.found(used=rate)
    if follow(lambda one: one.epsilon * one.offered / np.maximum(1, one.offered - 1)):
        yield _NEVER_THE_BEST.found()
    elif any(follow(partial(_random_where, low)) for low in (np.equal, np.less_equal)):
        yield _RANDOM_UNLESS_POSITIVE.found()
    elif not scheduled and any(map(_decays, judged)):
        yield _DECAYS.found()
    elif any(map(_is_uneven, judged)) and not any(map(_strays_too_often, judged)):
        yield common.BIASED_EXPLORATION.found()


def _timed(way: int, choices: Choices) -> Floats:
    return choices.epsilons[:, way]


def _constant(epsilon: float, choices: Choices) -> float:
    return epsilon


def _random_where(is_low: np.ufunc, choices: Choices) -> Floats:
    return np.where(is_low(choices.best, 0), 1.0, choices.epsilon)


def _decays(choices: Choices) -> bool:
    """It explores evenly, and late in the run clearly less than at its start and than asked."""
    late = choices.halves()[1]
    if _is_uneven(choices) or late.rate >= late.epsilon.min(initial=1) or late.fit(late.epsilon):
        return False
    most = late.rate + _SLACK
    starts = (choices[: len(choices) // share] for share in (2, 8, 32))
    return any(early.rate > most and not early.fit(most) for early in starts)


def _is_uneven(choices: Choices) -> bool:
    """Given that it explored, each of the worse actions is as likely as the others."""
    exploring = choices[choices.explored]
    chances = exploring.worse / exploring.worse.sum(axis=1, keepdims=True)
    return any(map(is_beyond_luck, exploring.strayed.T, chances.T))


def _strays_too_often(choices: Choices) -> bool:
    """More often than any way of drawing the random action could explain."""
    strayed = choices.explored
    return bool(strayed.sum() > choices.epsilon.sum()) and is_beyond_luck(strayed, choices.epsilon)
