"""`linear-values`: gradient Monte Carlo for v(s, w) in a corridor, scored on a longer one."""

import functools
import random
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from grader.cases.case import Case
from grader.core.records import Record
from grader.core.seeds import derive
from grader.core.settings import Scoring, Settings
from grader.figures.kinds import CurveFigure, Figure, Series, TableFigure
from grader.interfaces.linear_learning import LinearLearning
from grader.replay import linear
from grader.replay.exercise import Setting
from grader.replay.probes import Plan, Prober
from grader.sandbox.failures import Expectations
from reference.evaluation import evaluate
from reference.linear import corridor, least_squares, polynomial_features
from reference.model import Floats, World

_PROBE_EPISODES = 4
_SPARE_DEGREES = 3
"""How far the overfitting polynomial's degree exceeds what it takes to meet every cell."""


class Parameters(Settings):
    length: int = Field(5, ge=2, le=12, description="The corridor's cells.")
    step: float | None = Field(None, ge=-100, le=100, description="By default drawn from the seed.")
    goal: float | None = Field(None, ge=-100, le=100, description="By default drawn from the seed.")
    slip: float = Field(0.0, ge=0, le=0.8, description="The chance that a step gets nowhere.")
    degree: int = Field(1, ge=1, le=4, description="The features are 1, s, ..., s**degree.")
    episodes: int = Field(500, ge=1, le=5000)
    alpha: float = Field(0.015, gt=0, le=1)
    gamma: float = Field(1.0, gt=0, le=1)


@dataclass(frozen=True, eq=False)
class Corridor:
    """The one that is walked, and the values of one that reaches as far again behind its start."""

    world: World
    positions: Floats
    values: Floats

    def quality(self, weights: Floats) -> float:
        """The share of the values' variance that the weights explain, and no less than 0."""
        features = polynomial_features(self.positions, len(weights) - 1)
        with np.errstate(all="ignore"):
            error = np.mean((features @ weights - self.values) ** 2) / self.values.var()
        return round(1 - float(error), 9) if error < 1 else 0.0


class LinearValues(LinearLearning):
    name = "linear-values"
    expected = Expectations(
        defines="a function `learn(env, features, episodes, alpha, gamma)`",
        returns="the weights: one number for each feature",
    )
    Parameters = Parameters
    weights = {"update": 0.75, "generalisation": 0.25}

    algorithm = linear.GRADIENT_MONTE_CARLO
    arguments = ("features", "episodes", "alpha", "gamma")

    def setting(self, case: Case) -> Setting:
        given: Parameters = case.parameters
        return Setting(
            "own",
            _corridor(given, case.seed).world,
            given.model_dump(include=set(self.arguments)),
            f"the case {case.name}",
            public=not case.hidden,
            features=polynomial_features(range(given.length), given.degree)[:, None],
        )

    def plan(self, prober: Prober) -> Plan:
        return Plan([replace(prober.own, label="probe").asking(_PROBE_EPISODES)])

    def judge(self, case: Case, weights: Floats) -> tuple[float, dict[str, Any]]:
        return _corridor(case.parameters, case.seed).quality(weights), {}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        if "weights" not in record.data:
            return []
        place, weights = _corridor(case.parameters, case.seed), np.array(record.data["weights"])
        return [_fit_figure(place, weights), _weights_figure(place, weights)]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        given: Parameters = case.parameters
        limit = 1 / float(np.sum(polynomial_features([given.length - 1], given.degree) ** 2))
        if given.alpha > limit:
            return f"with these features an alpha above {limit:.2g} overshoots its target"
        if _corridor(given, case.seed).values.std() < 1e-6:
            return "every cell has the same value, so there is nothing to fit; change `step`"
        return None


@functools.lru_cache(maxsize=64)
def _corridor(given: Parameters, seed: bytes) -> Corridor:
    rng = random.Random(derive(seed, "rewards"))
    step, goal = round(-0.1 - 0.3 * rng.random(), 3), round(1 + 4 * rng.random(), 3)
    rewards = (
        step if given.step is None else given.step,
        goal if given.goal is None else given.goal,
    )
    walked, longer = (
        corridor(length, *rewards, given.slip, given.gamma)
        for length in (given.length, 2 * given.length)
    )
    values = evaluate(longer, np.zeros(longer.n_states, int))
    return Corridor(World(walked, ("walk",)), np.arange(-given.length, given.length, 1.0), values)


def _feature_names(count: int) -> list[str]:
    return ["1", "s", *(f"s**{power}" for power in range(2, count))]


def _fit_figure(place: Corridor, weights: Floats) -> Figure:
    positions, values, walked = place.positions, place.values, place.positions >= 0
    degree = int(walked.sum()) - 1 + _SPARE_DEGREES
    overfitted = least_squares(polynomial_features(positions[walked], degree), values[walked])
    series = [
        Series("True, walked", positions[walked].tolist(), values[walked].tolist(), "points"),
        Series("True, unseen", positions[~walked].tolist(), values[~walked].tolist(), "points"),
        Series("Your fit", *_curve(place, weights, reach=np.inf)),
        Series(f"Degree {degree}", *_curve(place, overfitted, reach=2.0), "dashed"),
    ]
    caption = (
        f"A polynomial of degree {degree} fits every cell that was walked, but is far off "
        "between and beyond them. A fit with fewer weights generalises better."
    )
    return CurveFigure("Fitted values", caption, "Cell", "Value", series)


def _curve(place: Corridor, weights: Floats, reach: float) -> tuple[list[float], list[float]]:
    """The points that lie within `reach` times the values' range of their mean."""
    x = np.linspace(place.positions[0], place.positions[-1], 200)
    with np.errstate(all="ignore"):
        y = polynomial_features(x, len(weights) - 1) @ weights
    shown = np.abs(y - place.values.mean()) < reach * np.ptp(place.values)
    return x[shown].tolist(), y[shown].tolist()


def _weights_figure(place: Corridor, weights: Floats) -> Figure:
    walked = place.positions >= 0
    features = polynomial_features(place.positions[walked], len(weights) - 1)
    best = least_squares(features, place.values[walked])
    columns = zip(_feature_names(len(weights)), weights, best, strict=True)
    rows = [(name, f"{theirs:.4g}", f"{fitted:.4g}") for name, theirs, fitted in columns]
    caption = "With slips or a large alpha, right weights keep moving around the best fit."
    return TableFigure("Weights", caption, ("Feature", "Yours", "Best fit"), rows)


INTERFACE = LinearValues()
