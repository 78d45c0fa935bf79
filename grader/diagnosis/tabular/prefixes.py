"""Sees a learner's table as it grows, by running it again with fewer episodes."""

import itertools

import numpy as np

from grader.diagnosis.tabular import worked_steps
from grader.diagnosis.tabular.catalogue import Algorithm
from grader.diagnosis.tabular.observation import Observation
from grader.diagnosis.tabular.probes import Examiner, Failed
from grader.diagnosis.tabular.replay import Bounds, Rule, replay
from grader.findings.naming import Evidence

_EPISODES_TRIED = 20
_MOST_STEPS = 3
"""Of an episode for which every choice of next actions is tried."""


class Prefixes:
    """The beginnings of one run."""

    def __init__(self, examiner: Examiner, run: Observation) -> None:
        self._examiner, self._run = examiner, run
        self._seen: dict[int, Observation | None] = {run.setting.given.episodes: run}

    def after(self, episodes: int) -> Observation | None:
        """None if that run fails or goes another way, as when the agent reads `episodes`."""
        if episodes not in self._seen:
            try:
                shorter = self._examiner.observe(self._run.setting.with_episodes(episodes))
            except Failed:
                shorter = None
            self._seen[episodes] = shorter if shorter and self._begins_with(shorter) else None
        return self._seen[episodes]

    def first_wrong_step(self, algorithm: Algorithm) -> Evidence:
        """Halves its way to an episode that a right table goes into and a wrong one comes from."""
        low, high = 0, self._run.setting.given.episodes
        while high - low > 1:
            middle = (low + high) // 2
            if (shorter := self.after(middle)) is None:
                break
            low, high = (middle, high) if shorter.fits(algorithm.rule) else (low, middle)
        earlier, later = self.after(high - 1), self.after(high)
        if earlier is None or later is None or not earlier.fits(algorithm.rule):
            return worked_steps.of_table(algorithm, later or self._run)
        return worked_steps.of_episode(algorithm, earlier, later)

    def uses_other_actions(self, rule: Rule) -> bool:
        """Whether each update follows SARSA for some next action, though not for the one taken."""
        strayed = False
        for episodes in range(min(_EPISODES_TRIED, self._run.setting.given.episodes)):
            earlier, later = self.after(episodes), self.after(episodes + 1)
            if earlier is None or later is None:
                return False
            if not _follows(rule, earlier, later, None):
                length = len(later.steps.state) - len(earlier.steps.state)
                choices = itertools.product(range(later.table.shape[1]), repeat=length)
                if length > _MOST_STEPS:
                    return False
                if not any(_follows(rule, earlier, later, actions) for actions in choices):
                    return False
                strayed = True
        return strayed

    def _begins_with(self, shorter: Observation) -> bool:
        steps = np.count_nonzero(self._run.steps.episode < shorter.setting.given.episodes)
        return np.array_equal(shorter.experience.outcomes, self._run.experience.outcomes[:steps])


def _follows(
    rule: Rule, earlier: Observation, later: Observation, next_actions: tuple[int, ...] | None
) -> bool:
    """Whether the last episode turns the one table into the other."""
    steps = later.steps.only(slice(len(earlier.steps.state), None))
    if next_actions is not None:
        steps = steps._replace(next_action=np.array(next_actions))
    table = replay(rule, later.setting.given, steps, Bounds(earlier.table, earlier.table)).table
    return not table.refuses(later.table).any()
