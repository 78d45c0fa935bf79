"""Whether an agent ran the episodes or the steps asked of it. No steps would replay perfectly."""

from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.findings.naming import Mistake
from grader.sandbox.experience import Experience
from reference.model import Bools, Ints

_ENOUGH = 0.9
"""The share of the steps that must be taken, so that miscounting by a few costs nothing."""
_SHORTEST_CAP = 10

_FEW_STEPS = Mistake(
    "too-few-steps",
    "Your code took fewer steps than it was asked to.",
    "`steps` counts the calls of `env.step` over all episodes.",
    "Your code took {took:,} steps, but `steps` was {asked:,}.",
)
_COUNT = Mistake(
    "wrong-episode-count",
    "Your code did not run the number of episodes that it was asked for.",
    "Run exactly that many episodes, and begin each with `env.reset()`.",
    "Your code ran {ran:,} episodes, but `episodes` was {asked:,}.",
)
_EARLY = Mistake(
    "episode-abandoned",
    "Your code left an episode before it had ended.",
    "Keep stepping until `terminated` or `truncated` is true.",
)
PAST_THE_END = Mistake(
    "steps-past-the-end",
    "Your code kept stepping after an episode had ended.",
    "Both `terminated` and `truncated` end an episode. Call `env.reset()` after either.",
)


def episode_fault(
    experience: Experience,
    episodes: int,
    max_steps: int | None,
    terminated: Bools,
    own_cap: bool = False,
) -> Finding | None:
    """`terminated` says of each step whether the agent was told that it ended the episode.

    With `own_cap`, it may also cut all its episodes off at one length of its own.
    """
    lengths = experience.episode_lengths
    last = _last_steps(experience)
    if _plays_on(experience, terminated) or (max_steps and (lengths > max_steps).any()):
        return PAST_THE_END.found()
    capped = lengths == max(lengths.max(initial=0), _SHORTEST_CAP) if own_cap else False
    if not (terminated[last] | (lengths == max_steps) | capped).all():
        return _EARLY.found()
    if len(lengths) != episodes:
        return _COUNT.found(ran=len(lengths), asked=episodes)
    return None


def too_few(experience: Experience, asked: int) -> Finding | None:
    if len(experience) >= _ENOUGH * asked:
        return None
    return _FEW_STEPS.found(took=len(experience), asked=asked)


def missing_reset(experience: Experience) -> Finding | None:
    return PAST_THE_END.found() if _plays_on(experience, experience.terminated) else None


def only(experience: Experience, kept: Ints) -> Experience:
    """The steps with these numbers, which begin with the first step of an episode."""
    if len(kept) == len(experience):
        return experience
    resets = np.flatnonzero(np.isin(kept, experience.resets)).astype(np.intc)
    return replace(experience, outcomes=experience.outcomes[kept], resets=resets)


def _last_steps(experience: Experience) -> Ints:
    return experience.episode_starts + experience.episode_lengths - 1


def _plays_on(experience: Experience, terminated: Bools) -> bool:
    return bool(np.delete(terminated, _last_steps(experience)).any())
