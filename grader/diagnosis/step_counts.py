"""Faults of an agent that is asked for a number of steps. No steps at all replay perfectly."""

import numpy as np

from grader.diagnosis.naming import Mistake
from grader.records import Finding
from grader.sandbox.experience import Experience

_ENOUGH = 0.9
"""The share of the steps that must be taken, so that miscounting by a few costs nothing."""

_FEW_STEPS = Mistake(
    "too-few-steps",
    "It took fewer steps than it was asked to.",
    "`steps` counts calls of `env.step` over all episodes.",
)
_NO_RESET = Mistake(
    "no-reset",
    "It keeps stepping after an episode has ended.",
    "Call `env.reset()` when a step is terminated or truncated.",
)


def too_few(experience: Experience, asked: int) -> Finding | None:
    if len(experience) >= _ENOUGH * asked:
        return None
    return _FEW_STEPS.found(f"It took {len(experience)} of {asked}.")


def missing_reset(experience: Experience) -> Finding | None:
    last_steps = experience.episode_starts + experience.episode_lengths - 1
    return _NO_RESET.found() if np.delete(experience.terminated, last_steps).any() else None
