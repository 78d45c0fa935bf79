"""Learning curves: a submission's, and the band of a reference learner on the same case."""

import functools
import random
from collections.abc import Callable, Sequence

import numpy as np

from grader.cases.case import Case
from grader.figures.kinds import Band, CurveFigure, Series
from grader.sandbox.experience import Experience
from reference.learning import q_learning
from reference.model import Floats, Ints
from reference.training import Learned

Learner = Callable[[random.Random, int], Learned]

_EDGES = np.array(sorted({round(10 ** (n / 6)) for n in range(9 * 6 + 1)}), float)
"""Episodes are averaged in spans of steps, six to each power of ten."""
_RUNS = 3
_STEPS_A_STATE = 200
_FEWEST_STEPS, _MOST_STEPS = 3_000, 20_000
_MOST_BANDS = 256
_bands: dict[object, Band] = {}


def of_experience(experience: Experience) -> list[list[float]]:
    """[steps so far, mean return of the latest episodes], a few dozen times at most."""
    if not len(experience):
        return []
    returns, lengths = experience.episode_returns, experience.episode_lengths
    if len(returns) > 1 and not experience.terminated[-1]:  # Cut off by the end of training.
        returns, lengths = returns[:-1], lengths[:-1]
    steps, means = _averaged(returns, lengths)
    return [[int(x), float(f"{y:.4g}")] for x, y in zip(steps, means, strict=True)]


def figure(
    case: Case, curve: Sequence[Sequence[float]], jumped: bool, learner: Learner | None
) -> CurveFigure:
    steps, returns = zip(*curve, strict=True)
    yardstick = case.yardstick
    series = [Series("Yours", steps, returns, "line" if len(steps) > 1 else "points")]
    if yardstick.model.gamma == 1:
        best = [yardstick.optimal_return] * 2
        series.append(Series("Optimal", (steps[0], max(steps[-1], _steps(case))), best, "dashed"))
    caption = "Reward while training, so exploring lowers it."
    if jumped:
        caption += " Your agent chose its own starts, so its episodes differ from the reference's."
    lately = min(returns[-3:])
    floor = min(yardstick.optimal_return - 3 * yardstick.scale, lately - abs(lately) / 2)
    band = functools.partial(_band, case, learner)
    return CurveFigure(
        "Learning curve", caption, "Steps", "Reward in an episode", series, band, True, floor
    )


def _averaged(returns: Floats, lengths: Ints) -> tuple[Ints, Floats]:
    ends = np.cumsum(lengths)
    bounds = np.searchsorted(ends, _EDGES, side="right")
    bounds = bounds[np.diff(bounds, prepend=0) > 0]
    totals = np.diff(np.cumsum(returns)[bounds - 1], prepend=0.0)
    return ends[bounds - 1], totals / np.diff(bounds, prepend=0)


def _steps(case: Case) -> int:
    return min(max(_STEPS_A_STATE * case.world.model.n_states, _FEWEST_STEPS), _MOST_STEPS)


def _band(case: Case, learner: Learner | None) -> Band:
    # Each submission brings a new closure or partial, so the learner is known by its name.
    name = getattr(getattr(learner, "func", learner), "__qualname__", type(learner))
    key = case.world, case.identity, name
    if key not in _bands:
        if len(_bands) >= _MOST_BANDS:
            _bands.clear()
        _bands[key] = _measured_band(case, learner)
    return _bands[key]


def _measured_band(case: Case, learner: Learner | None) -> Band:
    def plain(rng: random.Random, steps: int) -> Learned:
        return q_learning(case.world.model, rng, steps=steps, alpha=0.3)

    label = f"{'Reference' if learner else 'Plain Q-learning'}, {_RUNS} runs"
    runs = [(learner or plain)(random.Random(seed), _steps(case)) for seed in range(_RUNS)]
    curves = [_averaged(run.returns[:-1], run.lengths[:-1]) for run in runs if len(run.lengths) > 1]
    if not curves:
        return Band(label, (), (), ())
    first, last = min(x[0] for x, _ in curves), max(x[-1] for x, _ in curves)
    steps = np.array([first, *_EDGES[(first < _EDGES) & (last > _EDGES)], last])
    returns = np.array([np.interp(steps, x, y) for x, y in curves])
    low, high = returns.min(axis=0).tolist(), returns.max(axis=0).tolist()
    return Band(label, tuple(steps.tolist()), tuple(low), tuple(high))
