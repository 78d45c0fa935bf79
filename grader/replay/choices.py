"""Names the way in which a learner's actions depart from epsilon-greedy."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from grader.findings import common
from grader.findings.naming import Mistake
from grader.replay.chance import is_beyond_luck
from reference.model import Bools

_DECAYING = Mistake(
    "epsilon-decays",
    "It explores less and less as a run goes on.",
    "That is often wise, but this task keeps epsilon constant.",
)
_OTHER = Mistake(
    "not-epsilon-greedy",
    "Its actions do not fit epsilon-greedy on its own values, and no known mistake matches.",
    "Try your choice of action on one row of numbers, negative ones too, and count the results.",
)


@dataclass(frozen=True, eq=False)
class Choices:
    """For each step that can be judged and each action."""

    epsilon: float
    """As given."""
    worse: Bools
    """Whether it was surely not greedy."""
    strayed: Bools
    """Whether it was taken all the same."""

    @property
    def explored(self) -> Bools:
        return np.asarray(self.strayed.any(axis=1))

    @property
    def rate(self) -> float:
        """The epsilon that would explain the number of strays."""
        return float(self.strayed.sum() * self.worse.shape[1] / max(1, self.worse.sum()))

    def fit(self, epsilon: float) -> bool:
        chances = np.minimum(1, self.worse * epsilon / self.worse.shape[1])
        if is_beyond_luck(self.explored, np.minimum(1, chances.sum(axis=1))):
            return False
        return not any(map(is_beyond_luck, self.strayed.T, chances.T))

    def halves(self) -> Iterator["Choices"]:
        for part in np.array_split(np.arange(len(self.worse)), 2):
            yield Choices(self.epsilon, self.worse[part], self.strayed[part])


def explain(judged: list[Choices]) -> tuple[Mistake, str]:
    """The one mistake that fits all the runs, if there is one, and its particulars.

    A constant looks like an inverted epsilon in a single run, so their epsilons should differ.
    """
    fitting = [(mistake, detail) for mistake, detail, fits in _explanations(judged) if fits]
    return fitting[0] if len(fitting) == 1 else (_OTHER, "")


def _explanations(judged: list[Choices]) -> Iterator[tuple[Mistake, str, bool]]:
    """Each known mistake, its particulars, and whether it fits all the runs."""
    halves = [half for one in judged for half in one.halves()]

    def fits(epsilon: Callable[[Choices], float]) -> bool:
        return all(one.fit(epsilon(one)) for one in (*judged, *halves))

    if not any(one.strayed.any() for one in judged):
        yield common.NO_EXPLORATION, "", True
        return
    rate = np.average([one.rate for one in judged], weights=[one.worse.sum() for one in judged])
    yield common.EPSILON_INVERTED, "", fits(lambda one: 1 - one.epsilon)
    constant = rate < 1.05 and fits(lambda one: float(rate))
    yield common.WRONG_EPSILON, f"It used an epsilon of about {min(1, rate):.2f}.", bool(constant)
    yield (
        common.BIASED_EXPLORATION,
        "The greedy action is never the random one.",
        fits(_without_greedy),
    )
    decays = any(_decays(one) for one in judged)
    yield _DECAYING, "", decays
    uneven = not all(one.fit(one.rate) for one in judged)
    yield (
        common.BIASED_EXPLORATION,
        "",
        uneven and not decays and not any(map(_strays_too_often, judged)),
    )


def _without_greedy(choices: Choices) -> float:
    n_actions: int = choices.worse.shape[1]
    return choices.epsilon * n_actions / max(1, n_actions - 1)


def _decays(choices: Choices) -> bool:
    """Both halves explore evenly, the later one clearly less than the earlier and than asked."""
    early, late = choices.halves()
    even = early.fit(early.rate) and late.fit(late.rate)
    less = late.rate < min(early.rate, choices.epsilon)
    return even and less and not (late.fit(early.rate) or late.fit(choices.epsilon))


def _strays_too_often(choices: Choices) -> bool:
    """More often than any way of drawing the random move could explain."""
    strayed = choices.explored
    chances = np.full(len(strayed), choices.epsilon)
    return bool(strayed.sum() > chances.sum()) and is_beyond_luck(strayed, chances)
