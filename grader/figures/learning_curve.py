"""A submission's learning curve."""

from collections.abc import Sequence

import numpy as np

from grader.cases.case import Case
from grader.figures.kinds import CurveFigure, Series
from grader.sandbox.experience import Experience
from reference.model import Floats, Ints

_EDGES = np.array(sorted({round(10 ** (n / 6)) for n in range(9 * 6 + 1)}), float)
"""Episodes are averaged in spans of steps, six to each power of ten."""


def of_experience(experience: Experience) -> list[list[float]]:
    """[steps so far, mean return of the latest episodes], a few dozen times at most."""
    if not len(experience):
        return []
    returns, lengths = experience.episode_returns, experience.episode_lengths
    if len(returns) > 1 and not experience.terminated[-1]:  # Cut off by the end of training.
        returns, lengths = returns[:-1], lengths[:-1]
    steps, means = _averaged(returns, lengths)
    return [[int(x), float(f"{y:.4g}")] for x, y in zip(steps, means, strict=True)]


def figure(case: Case, curve: Sequence[Sequence[float]], jumped: bool) -> CurveFigure:
    steps, returns = zip(*curve, strict=True)
    yardstick = case.yardstick
    series = [Series("Yours", steps, returns, "line" if len(steps) > 1 else "points")]
    caption = "The line should rise as your agent learns."
    if jumped:
        caption += " Your agent chose its own starting cells, so some episodes are easier."
    elif yardstick.model.gamma == 1:
        best = [yardstick.optimal_return] * 2
        series.append(Series("Optimal policy, on average", (steps[0], steps[-1]), best, "dashed"))
        caption += " It stays below the dashed line because your agent also explores."
    lately = min(returns[-3:])
    floor = min(yardstick.optimal_return - 3 * yardstick.scale, lately - abs(lately) / 2)
    axes = "Steps so far", "Total reward of an episode"
    return CurveFigure("Learning curve", caption, *axes, series, True, floor, "poor result")


def _averaged(returns: Floats, lengths: Ints) -> tuple[Ints, Floats]:
    ends = np.cumsum(lengths)
    bounds = np.searchsorted(ends, _EDGES, side="right")
    bounds = bounds[np.diff(bounds, prepend=0) > 0]
    totals = np.diff(np.cumsum(returns)[bounds - 1], prepend=0.0)
    return ends[bounds - 1], totals / np.diff(bounds, prepend=0)
