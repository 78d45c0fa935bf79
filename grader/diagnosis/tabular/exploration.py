"""The exploration check: along the replay, do the actions fit epsilon-greedy?

Only actions that are surely not greedy are counted. Each of those has the chance
epsilon / n_actions however ties are broken.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from grader.diagnosis import common
from grader.diagnosis.chance import is_beyond_luck
from grader.diagnosis.naming import Evidence, Mistake
from grader.diagnosis.tabular.observation import Observation, Setting
from grader.diagnosis.tabular.replay import TOLERANCE, Rule
from grader.records import Finding
from reference.model import Bools, Floats

_FEWEST_CHANCES = 200
"""With fewer steps that could stray, passing the test would mean nothing."""

_DECAYING = Mistake(
    "epsilon-decays",
    "It explores less and less as a run goes on.",
    "That is often wise, but this task keeps epsilon constant.",
)
_OTHER = Mistake(
    "not-epsilon-greedy",
    "Its actions do not fit epsilon-greedy on its own table, and no known mistake matches.",
    "Try your choice of action on one row of numbers, negative ones too, and count the results.",
)


@dataclass(frozen=True, eq=False)
class Choices:
    """For each step that can be judged and each action."""

    setting: Setting
    worse: Bools
    """Whether it was surely not greedy."""
    strayed: Bools
    """Whether it was taken all the same."""

    @property
    def epsilon(self) -> float:
        return self.setting.given.epsilon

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
            yield Choices(self.setting, self.worse[part], self.strayed[part])


def judge(runs: Sequence[Observation], rule: Rule) -> tuple[bool, tuple[Finding, ...]]:
    """Whether the check is passed, and why not. `rule` is the one that the learner follows."""
    judged = [_choices(run, rule) for run in runs if _shows_its_table(run, rule)]
    failed = [one for one in judged if not one.fit(one.epsilon)]
    if not failed:
        enough = sum(len(one.worse) for one in judged) >= _FEWEST_CHANCES
        return enough and len(judged) == len(runs), ()
    fitting = [(mistake, detail) for mistake, detail, fits in _explanations(judged) if fits]
    mistake, detail = fitting[0] if len(fitting) == 1 else (_OTHER, "")
    return False, (mistake.found(detail, _counts(max(failed, key=lambda one: len(one.worse)))),)


def _shows_its_table(run: Observation, rule: Rule) -> bool:
    """Whether the replay tells which values the learner saw when it chose."""
    in_place = np.array_equal(rule.written(run.steps), run.steps.state) and not rule.shared
    return in_place and bool(np.isfinite(run.table).all()) and run.fits(rule)


def _choices(run: Observation, rule: Rule) -> Choices:
    steps = run.steps
    lower, upper = _rows_seen(run, rule)
    best = lower.max(axis=1, keepdims=True)
    margin = TOLERANCE * np.maximum(np.abs(best), np.abs(steps.reward).max(initial=1.0))
    worse = upper < best - margin
    # Only after a step that stays in place does it matter whether choosing precedes updating.
    counted = (steps.state != np.roll(steps.state, 1)) & worse.any(axis=1)
    taken = steps.action[:, None] == np.arange(worse.shape[1])
    return Choices(run.setting, worse[counted], (worse & taken)[counted])


def _rows_seen(run: Observation, rule: Rule) -> tuple[Floats, Floats]:
    """The bounds of each step's own row, just before its update."""
    order = np.argsort(run.steps.state, kind="stable")
    state, action = run.steps.state[order], run.steps.action[order]
    history = np.array(run.replayed(rule).history).reshape(-1, 2)[order]
    wrote = action[:, None] == np.arange(run.table.shape[1])
    latest = np.full(wrote.shape, -1)
    latest[1:] = np.maximum.accumulate(np.where(wrote, np.arange(len(order))[:, None], -1))[:-1]
    written = (latest >= 0) & (state[latest] == state[:, None])
    rows = np.where(written[..., None], history[latest], 0.0)[np.argsort(order)]
    return rows[..., 0], rows[..., 1]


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


def _counts(choices: Choices) -> Evidence:
    names = choices.setting.world.action_names
    columns = zip(names, choices.worse.sum(axis=0), choices.strayed.sum(axis=0), strict=True)
    rows = (
        (
            f"Action {name}",
            f"not greedy in {worse} steps; taken in {strayed}, "
            f"expected about {worse * choices.epsilon / len(names):.0f}",
        )
        for name, worse, strayed in columns
    )
    return (("Run", f"{choices.setting.label}: epsilon {choices.epsilon:g}"), *rows)
