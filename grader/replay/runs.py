"""Runs a student's learner, and keeps what it was told, what it did and what it returned."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from grader.core.records import Record
from grader.inside.wire import MAX_CALLERS
from grader.replay.episodes import only
from grader.replay.exercise import Answer, Exercise, Setting
from grader.replay.steps import Steps
from grader.sandbox.experience import Experience
from grader.sandbox.trial import Stage, Trial
from reference.formulas import FORBIDDEN
from reference.model import Bools, Floats, Ints

_SPARE_STEPS = 100_000
"""So many steps past what was asked for are still replayed. More would only cost time."""
_MOST_WORK = 3_000_000
"""For all of a case's searches for unseen choices, counted in updates: a few seconds."""


_Callers = list[Annotated[int, Field(ge=0, lt=MAX_CALLERS)]]


class OutOfWork(Exception):
    """The searches of one case have used up what they may cost."""


class RunFailed(Exception):
    """A run gave no table."""

    def __init__(self, record: Record) -> None:
        assert record.failure
        self.record, self.failure = record, record.failure


@dataclass(frozen=True, eq=False)
class Run:
    runner: "Runner"
    setting: Setting
    whole: Experience
    answer: Answer
    training: Ints
    """The numbers of the steps that are training, and not tests."""
    replays: dict[Any, Any] = field(default_factory=dict, init=False)
    _prefixes: dict[int, "Run | None"] = field(default_factory=dict, init=False)

    @property
    def exercise(self) -> Exercise:
        return self.runner.exercise

    @cached_property
    def table(self) -> Floats:
        return np.array(self.answer.table)

    @cached_property
    def experience(self) -> Experience:
        return only(self.whole, self.training)

    @cached_property
    def real_steps(self) -> Steps:
        """Those before any parking, with the rates that the schedules give."""
        setting, given = self.setting, self.setting.given
        asked = setting.asked * (given.get("max_steps", 1000) if setting.counts_episodes else 1)
        parked = np.flatnonzero(self.experience.states == setting.parking)
        count = min(len(self.training), asked + _SPARE_STEPS, *parked[:1])
        kept = only(self.experience, np.arange(count))
        steps = Steps.of(kept, given, self.exercise.algorithm.by_state)
        rates: dict[str, Any] = {name: one.along for name, one in self.exercise.schedules.items()}
        return steps.changed(rates | {"epsilon": np.nan} if self.exercise.free_epsilon else rates)

    @cached_property
    def steps(self) -> Steps:
        """One for each update."""
        return self.exercise.updates(self.real_steps, self.answer)

    @property
    def can_be_replayed(self) -> bool:
        """Not if it made planned updates and kept no list of them."""
        return self.answer.planned is not None or not self.setting.given.get("planning_steps")

    @cached_property
    def offered(self) -> Bools:
        """The entries of the table that stand for an action that can be taken."""
        allowed = self.setting.world.model.allowed
        is_table = self.setting.features is None and not self.exercise.algorithm.by_state
        return allowed if is_table else np.ones(self.table.shape, bool)

    @cached_property
    def compared(self) -> Bools:
        """The entries that must be right. A terminal state's row may start at zero in any table."""
        compared, setting = self.offered.copy(), self.setting
        if setting.features is None and self.exercise.initial_value:
            compared[setting.world.model.absorbing] = False
        if setting.parking is not None and setting.features is None:
            compared[setting.parking] = False
        if self.exercise.algorithm.tosses_coins:
            # Two dicts are often joined over the keys of one. Until a step has led to a state, only
            # the other may have it, and that says nothing about a run of the usual length.
            is_reached = np.isin(np.arange(len(compared)), self.real_steps.next_state)
            compared[~(is_reached | self.table.any(axis=1))] = False
        return compared

    @cached_property
    def start(self) -> Floats:
        """The table before the first step."""
        value: Any = self.exercise.initial_value
        if isinstance(value, str):
            untrained = self.prefix(0)
            value = untrained.table if untrained else 0.0
        return np.where(self.offered, value, FORBIDDEN)

    @property
    def cuts(self) -> list[int]:
        """The numbers of steps after which `prefix` can show the table."""
        steps = self.real_steps
        can_stop = steps.last if self.setting.counts_episodes or self._parks else steps.number >= 0
        return [0, *(np.flatnonzero(can_stop) + 1).tolist()]

    def prefix(self, steps: int) -> "Run | None":
        """The same run, stopped early. None if that one fails or goes another way."""
        if steps and steps == len(self.real_steps):
            return self
        if steps not in self._prefixes:
            self._prefixes[steps] = self._stopped_after(steps)
        return self._prefixes[steps]

    def has_prefix(self, steps: int) -> bool:
        """Whether `prefix` needs no further run."""
        return steps in self._prefixes or steps == len(self.real_steps)

    @property
    def _parks(self) -> bool:
        """Parking leaves every argument as it was, so a schedule cannot tell the runs apart."""
        setting, exercise = self.setting, self.exercise
        has_schedule = exercise.schedules or exercise.free_epsilon
        if setting.length == "steps" and "steps" in exercise.passed and not has_schedule:
            return False  # Asking for fewer steps can stop it within an episode.
        return setting.can_park

    def _stopped_after(self, steps: int) -> "Run | None":
        setting, training = self.setting, self.training[:steps]
        end = int(training[-1]) + 1 if steps else int(self.training.min(initial=len(self.whole)))
        if self._parks:
            resets = np.count_nonzero(self.whole.resets < end)
            setting = replace(setting, park_after=int(resets))
        else:
            episodes = np.count_nonzero(self.real_steps.last[:steps])
            setting = setting.asking(int(episodes) if setting.counts_episodes else steps)
        try:
            shorter = self.runner.run(setting)
        except RunFailed:
            return None
        same = np.array_equal(self.whole.outcomes[:end], shorter.whole.outcomes[:end])
        return replace(shorter, training=training) if same else None


@dataclass(eq=False)
class Runner:
    """Makes the runs of one case, and keeps their records."""

    exercise: Exercise
    trial: Trial
    records: list[Record] = field(default_factory=list)
    trainings: dict[Run, Run] = field(default_factory=dict)
    """Each run without its tests, once `training` has found them."""
    _made: dict[object, Run] = field(default_factory=dict)
    _work: int = 0

    def spend(self, work: int) -> None:
        """Raises `OutOfWork`."""
        self._work += work
        if self._work > _MOST_WORK:
            raise OutOfWork

    def run(self, setting: Setting) -> Run:
        """Each is made once. Raises `RunFailed`."""
        key = setting.label, repr(setting.given), setting.park_after
        if key not in self._made:
            self._made[key] = self._run(setting)
        return self._made[key]

    def forget(self) -> None:
        """Its runs refer back to it, so their arrays would wait for the garbage collector."""
        self._made.clear()
        self.trainings.clear()

    def callers(self, run: Run) -> Ints | None:
        """For each step, a number for the code that took it. The run is repeated to find out."""
        trial, stage = self._trial_and_stage(run.setting)
        stage = replace(stage, setup={**stage.setup, "wants_callers": True})
        again = trial.run(stage, _Callers, run.setting.label)
        if not again.experience or len(again.answer or ()) != len(run.whole):
            return None
        is_same = np.array_equal(again.experience.outcomes, run.whole.outcomes)
        return np.array(again.answer) if is_same else None

    def _trial_and_stage(self, setting: Setting) -> tuple[Trial, Stage]:
        trial, after, parking = self.trial, setting.park_after, setting.parking
        stage = Stage(
            self.exercise.setup(setting),
            setting.world.model,
            budget=setting.asked if self.exercise.hard_budget and setting.seed is None else None,
            parking=None if after is None or parking is None else (after, parking),
        )
        if setting.seed is not None:
            trial = replace(trial, seed=setting.seed, attempt=0)
        return trial, stage

    def _run(self, setting: Setting) -> Run:
        trial, stage = self._trial_and_stage(setting)
        ended = trial.run(stage, self.exercise.answer, setting.label)
        self.records.append(ended.record)
        if ended.answer is None or ended.experience is None:
            raise RunFailed(ended.record)
        if not ended.answer.fits(self.exercise, setting):
            raise RunFailed(trial.bad_answer(ended, "It has the wrong shape."))
        return Run(self, setting, ended.experience, ended.answer, np.arange(len(ended.experience)))

    def summed_up(self, record: Record, **fields: Any) -> Record:
        """The record, with the time of all the runs and with these fields."""
        cpu_seconds = max(one.cpu_seconds for one in self.records)  # The limit is for each.
        may_vary = any(one.may_vary for one in self.records)
        summary: Mapping[str, Any] = {"cpu_seconds": cpu_seconds, "may_vary": may_vary}
        return record.model_copy(update={**summary, **fields})
