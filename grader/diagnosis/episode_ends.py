"""Whether an agent ran the episodes asked of it. No steps at all would replay perfectly."""

import numpy as np

from grader.diagnosis.naming import Mistake
from grader.records import Finding
from grader.sandbox.experience import Experience
from reference.model import Bools

_COUNT = Mistake(
    "wrong-episode-count",
    "It did not run the number of episodes that it was asked for.",
    "Run exactly that many, each begun with `env.reset()`.",
)
_EARLY = Mistake(
    "episode-abandoned",
    "It left an episode before its end.",
    "Keep stepping until `terminated` or `truncated` is true.",
)
_LATE = Mistake(
    "steps-past-the-end",
    "It kept stepping after an episode had ended.",
    "Both `terminated` and `truncated` end an episode.",
)


def episode_fault(
    experience: Experience, episodes: int, max_steps: int | None, terminated: Bools
) -> Finding | None:
    """`terminated` says of each step whether the agent was told that it ended the episode."""
    lengths = experience.episode_lengths
    last = experience.episode_starts + lengths - 1
    if np.delete(terminated, last).any() or (max_steps and (lengths > max_steps).any()):
        return _LATE.found()
    if not (terminated[last] | (lengths == max_steps)).all():
        return _EARLY.found()
    if len(lengths) != episodes:
        return _COUNT.found(f"It ran {len(lengths)}, and was asked for {episodes}.")
    return None
