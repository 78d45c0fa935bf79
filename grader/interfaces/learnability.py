"""Warns an instructor when a case's settings let even a right learner learn almost nothing."""

import random
import statistics
from typing import Any

import numpy as np

from grader.cases.case import Case
from grader.cases.quality import MISSING
from grader.replay.exercise import Exercise, Setting
from grader.replay.schedules import Schedule
from reference.learning import train
from reference.schedules import Rate

_RUNS, _MOST_STEPS = 3, 100_000
_LITTLE = 0.25
"""A share of the way from a random policy's quality to the optimal one's."""
_USUAL_LENGTH = 20


def cautions(exercise: Exercise, setting: Setting, case: Case) -> list[str]:
    """Training that is too long to repeat here is taken to be long enough."""
    given, yardstick, qualities = setting.given, case.yardstick, []
    if given.get("planning_steps"):
        return []
    rates = {name: _rate(exercise, setting, name) for name in ("alpha", "epsilon")}
    length: dict[str, Any] = {"steps": _MOST_STEPS, setting.length: setting.asked}
    if length["steps"] > _MOST_STEPS:
        return []
    for seed in range(_RUNS):
        learned = train(
            exercise.algorithm.learner,
            setting.world.model,
            random.Random(seed),
            **{**given, **rates, **length},
        )
        qualities.append(yardstick.greedy_quality(learned.q))
        if (
            learned.lengths.sum() >= _MOST_STEPS > learned.lengths[:-1].sum()
            and len(learned.lengths) < setting.asked
        ):
            return []
    at_random = max(0.0, yardstick.quality(np.full(yardstick.model.n_states, MISSING)))
    if statistics.median(qualities) > at_random + _LITTLE * (1 - at_random):
        return []
    return [
        f"With these settings a right learner learns almost nothing: its policy has a quality of "
        f"about {statistics.median(qualities):.2f}, where 1 is optimal. It still gets full marks. "
        f"Give it more {setting.length}, or a larger alpha or epsilon."
    ]


def _rate(exercise: Exercise, setting: Setting, name: str) -> Rate | None:
    """A rate that changes within an episode is taken at a typical step of it."""
    schedule = exercise.schedules.get(name)
    if name == "epsilon" and exercise.free_epsilon:
        schedule = Schedule(name, "max(0.1, 1 / (episode + 1))")
    if schedule is None:
        return setting.given.get(name)

    def at(episode: int) -> float:
        counters = {
            "episode": episode,
            "step": episode * _USUAL_LENGTH,
            "visits": 1 + episode / _USUAL_LENGTH,
        }
        return float(np.clip(schedule.at({**setting.given, **counters}), 0, 1))

    return at
