"""Runs a learner on its case and on a small maze made to show mistakes.

A long run on the case's own world converges, and a converged table hides much: a wrong alpha, or
anything to do with truncation or with negative values.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.cases.case import Case, compiled
from grader.core.records import Record
from grader.core.seeds import derive
from grader.diagnosis.tabular.observation import Observation, Setting
from grader.diagnosis.tabular.replay import Arguments, Rule
from grader.replay.episodes import deserves_more
from grader.sandbox.trial import Stage, Trial
from reference.maze import Maze, Rewards, Slip
from reference.model import World

MAZE = Maze(
    ("..G", "S..", ".#D"),
    Slip(forward=0.7, left=0.15, right=0.15),
    # The eighth keeps updates off whole numbers, where an integer table could round either way.
    Rewards(step=-6.125, goal=24.0, danger=-15.0),
)

_ON_A_PROBE = " This was in an extra run, on the task's probe maze and with other arguments."


def settings(case: Case) -> list[Setting]:
    """A short probe, one that is truncated all the time, and one long enough to judge exploring.

    No two share a range of any argument, so no constant suits them all.
    """
    rng, world = random.Random(derive(case.seed, "probes")), compiled(MAZE, "arrive")

    def between(low: int, high: int) -> float:
        """Hundredths, avoiding the round numbers that people write into their code."""
        choices = [number for number in range(low, high) if number % 2 and number % 5]
        return choices[int(rng.random() * len(choices))] / 100

    short = Arguments(20, between(26, 40), between(76, 84), between(56, 65), 200)
    cut = Arguments(100, between(56, 70), between(85, 95), between(76, 90), 3)
    long = Arguments(600, between(10, 20), between(60, 70), between(32, 40), 20)
    named = {"short probe": short, "truncated probe": cut, "long probe": long}
    return [Setting(label, world, given) for label, given in named.items()]


class Failed(Exception):
    """A run gave no table."""

    def __init__(self, record: Record) -> None:
        assert record.failure
        self.record, self.failure = record, record.failure

    def noting(self, where: str) -> "Failed":
        """The same, with a sentence added to its reason."""
        failure = self.failure.model_copy(update={"reason": self.failure.reason + where})
        return Failed(self.record.model_copy(update={"failure": failure}))


@dataclass
class Examiner:
    """Makes the runs of one case, and keeps their records."""

    trial: Trial
    rule: Rule
    columns: int | None
    """Of a table; None for one for each action."""
    extras: Callable[[World], dict[str, Any]]
    """What the driver needs besides the arguments."""
    records: list[Record] = field(default_factory=list)

    def observe(self, setting: Setting) -> Observation:
        """Raises `Failed`."""
        model = setting.world.model
        stage = Stage(setting.given._asdict() | self.extras(setting.world), model)
        run = self.trial.run(stage, list[list[float]], setting.label)
        self.records.append(run.record)
        if run.answer is None or run.experience is None:
            raise Failed(run.record)
        if list(map(len, run.answer)) != [self.columns or model.n_actions] * model.n_states:
            raise Failed(self.trial.bad_answer(run, "It has the wrong shape."))
        return Observation(setting, run.experience, np.array(run.answer)).training_only(self.rule)

    def probe(self, setting: Setting, usual_episodes: int) -> Observation:
        """Like `observe`, but forgives a crash that comes only of being given few episodes."""
        try:
            return self.observe(setting)
        except Failed as failed:
            if deserves_more(failed.failure, setting.given.episodes, usual_episodes):
                return self.probe(setting.with_episodes(usual_episodes), usual_episodes)
            raise failed.noting(_ON_A_PROBE) from None

    def summed_up(self, record: Record, **fields: Any) -> Record:
        """The record, with the time of all the runs and with these fields."""
        cpu_seconds = round(sum(one.cpu_seconds for one in self.records), 3)
        may_vary = any(one.may_vary for one in self.records)
        return record.model_copy(update={"cpu_seconds": cpu_seconds, "may_vary": may_vary} | fields)
