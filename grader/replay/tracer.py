"""Plays a run one step at a time, and notes the terms of each update."""

from typing import NamedTuple

import numpy as np

from grader.replay.changes import Changes
from grader.replay.playback import Player, Tape, table_of
from grader.replay.runs import Run
from reference.learners import Step
from reference.model import Floats


class Update(NamedTuple):
    """The terms of one call of `Learner.learn`."""

    step: Step
    reward: float
    next_value: float
    gamma: float
    old: float


class Tracer:
    """Plays a run one step at a time."""

    def __init__(self, run: Run, changes: Changes, tape: Tape = ()) -> None:
        self.player = Player(run, changes)
        self.learner = self.player.learner(tape=tape)
        self.table = self.before = table_of(self.learner)
        self.updates: list[Update] = []
        self.weights: list[Floats] = []
        """A linear learner's, after each of the latest step's updates."""
        learn = self.learner.learn

        def noting(step: Step, reward: float, next_value: float, gamma: float) -> None:
            old = self.learner.row(step.state)[step.action]
            self.updates.append(Update(step, reward, next_value, gamma, old))
            learn(step, reward, next_value, gamma)
            if run.setting.features is not None:
                self.weights.append(table_of(self.learner))

        self.learner.learn = noting  # type: ignore[method-assign]

    def play(self, index: int) -> Floats:
        self.updates, self.weights = [], []
        with np.errstate(all="ignore"):
            self.player.feed(self.learner, self.player.listed[index : index + 1])
        self.before, self.table = self.table, table_of(self.learner)
        return self.table

    def rewind(self, update: int) -> None:
        """Go back to one of the updates that the latest step made to the weights."""
        self.before, self.table = [self.before, *self.weights][update : update + 2]
        self.updates = [self.updates[update]]
