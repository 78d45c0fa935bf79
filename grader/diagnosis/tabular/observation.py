"""One run of a tabular learner: what it was told, what it did and the table that it returned."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.tabular.replay import Arguments, Bounds, Replay, Rule, Steps, replay
from grader.replay.episodes import between, episode_fault, training_only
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
        kept = between(self.experience, 0, given.episodes * given.max_steps + _SPARE_STEPS)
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
        def is_right(window: Experience) -> bool:
            run = replace(self, experience=window)
            return not run.episode_fault() and run.fits(rule)

        episodes = self.setting.given.episodes
        return replace(self, experience=training_only(self.experience, episodes, is_right))


def starts_off_zero(after_one_step: Floats) -> bool:
    """Whether more entries are set than one update can reach, be it of a whole row or column."""
    return bool(np.count_nonzero(after_one_step) > max(after_one_step.shape))
