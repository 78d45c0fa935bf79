"""One run of a tabular learner: what it was told, what it did and the table that it returned."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grader.diagnosis.episode_ends import episode_fault
from grader.diagnosis.tabular.replay import Arguments, Bounds, Replay, Rule, Steps, replay
from grader.records import Finding
from grader.sandbox.experience import Experience
from reference.model import Floats, World

_SPARE_STEPS = 100_000
"""So many steps past what the episodes allow are still replayed. More would only cost time."""


@dataclass(frozen=True)
class Setting:
    """A world and the arguments for it. Runs with one `label` share their seeds."""

    label: str
    world: World
    given: Arguments

    def with_episodes(self, episodes: int) -> "Setting":
        return replace(self, given=self.given._replace(episodes=episodes))


@dataclass(frozen=True, eq=False)
class Observation:
    setting: Setting
    experience: Experience
    table: Floats
    _replays: dict[Rule, Replay] = field(default_factory=dict, init=False)

    @cached_property
    def steps(self) -> Steps:
        given = self.setting.given
        kept = _between(self.experience, 0, given.episodes * given.max_steps + _SPARE_STEPS)
        return Steps.of(kept, given.max_steps, self.table.shape[1])

    @property
    def zeros(self) -> Bounds:
        return Bounds(np.zeros_like(self.table), np.zeros_like(self.table))

    def replayed(self, rule: Rule) -> Replay:
        if rule not in self._replays:
            self._replays[rule] = replay(rule, self.setting.given, self.steps, self.zeros)
        return self._replays[rule]

    def fits(self, rule: Rule) -> bool:
        """Whether the rule, on these steps, gives this table."""
        return not self.replayed(rule).table.refuses(self.table).any()

    def episode_fault(self) -> Finding | None:
        given, experience = self.setting.given, self.experience
        return episode_fault(experience, given.episodes, given.max_steps, experience.terminated)

    def training_only(self, rule: Rule) -> "Observation":
        """Without a trial episode before the training or any after it, which do no harm."""
        episodes, lengths = self.setting.given.episodes, self.experience.episode_lengths
        if len(lengths) <= episodes:
            return self
        windows = [self._episodes(first, first + episodes) for first in (0, 1)]
        for window in windows:
            if window.fits(rule) and not window.episode_fault():
                return window
        # The update is wrong, or the count is. A lone first step is a trial in either case.
        return windows[1] if len(lengths) == episodes + 1 and lengths[0] == 1 else self

    def _episodes(self, first: int, end: int) -> "Observation":
        edges = np.append(self.experience.episode_starts, len(self.experience))
        return replace(self, experience=_between(self.experience, *edges[[first, end]].tolist()))


def _between(experience: Experience, start: int, end: int) -> Experience:
    """The steps from `start`, which begins an episode, up to `end`."""
    if start == 0 and end >= len(experience):
        return experience
    resets = experience.resets[(start <= experience.resets) & (experience.resets < end)]
    return replace(experience, outcomes=experience.outcomes[start:end], resets=resets - start)
