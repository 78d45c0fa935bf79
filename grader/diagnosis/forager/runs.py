"""Runs a rabbit in a meadow: for all of its lives, or cut short."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from pydantic import FiniteFloat

from grader.core.records import Finding, Frozen
from grader.diagnosis.forager.replay import MeadowRun, MemoryRule
from grader.replay.episodes import episode_fault, training_only
from grader.sandbox.experience import Experience
from grader.sandbox.trial import Run, Stage, Trial
from reference.forager import STARVED, Meadow
from reference.model import Floats

_FIRST_LIVES = 8
"""How many ever longer first lives are run in search of the first wrong value."""


class Answer(Frozen):
    """For each position."""

    states: list[FiniteFloat]
    slots: list[FiniteFloat]
    """Where the state's value is kept. In a list, a negative state can share another's place."""
    values: list[float]


@functools.lru_cache(maxsize=32)
def shared(meadow: Meadow) -> Meadow:
    """The first meadow equal to this one, so that its model is built once."""
    return meadow


@dataclass(frozen=True)
class Runner:
    trial: Trial
    meadow: Meadow
    lives: int
    right: MemoryRule

    def run(self, **changes: int) -> tuple[Run[Answer], MeadowRun | None]:
        """The second is None if the run failed. `changes` go into the driver's setup."""
        run = self.trial.run(self._stage(**changes), Answer)
        if run.answer is None or run.experience is None:
            return run, None
        states, slots, worths = run.answer.states, run.answer.slots, run.answer.values
        if not len(states) == len(slots) == len(worths) == len(self.meadow.positions):
            return Run(self.trial.bad_answer(run, "Some positions have no value.")), None
        return run, MeadowRun(self.meadow, run.experience, np.array(slots), np.array(worths))

    def compress_only(self) -> Floats | None:
        """The state of each position, without calling `learn`."""
        states = self.trial.run(self._stage(compress_only=True), list[FiniteFloat]).answer
        return np.array(states) if states and len(states) == len(self.meadow.positions) else None

    def with_negated_rewards(self) -> "Runner":
        """For the task's "sour meadow", in which the rabbit has too much energy to starve."""
        meadow = self.meadow
        energy = meadow.energy + meadow.lifetime * meadow.bite
        negated = replace(meadow, energy=energy, step_cost=-meadow.step_cost, bite=-meadow.bite)
        return replace(self, meadow=shared(negated))

    def training(self, whole: MeadowRun) -> MeadowRun:
        """Without a trial life before the others or any after them, which do no harm."""

        def is_right(window: Experience) -> bool:
            part = replace(whole, experience=window)
            return not self.life_fault(part) and part.fits(self.right)

        return replace(whole, experience=training_only(whole.experience, self.lives, is_right))

    def life_fault(self, run: MeadowRun) -> Finding | None:
        starved = run.energies <= STARVED
        return episode_fault(run.experience, self.lives, self.meadow.lifetime, starved)

    def values_after(self, whole: MeadowRun, steps: int) -> Floats | None:
        """What it returns when `whole` is cut short, unless it then fails or acts differently."""
        lives = min(self.lives, int(whole.experience.episode_starts.searchsorted(steps)))
        _, short = self.run(lives=lives, last_step=steps)
        before = whole.experience.outcomes[:steps]
        if short and np.array_equal(short.experience.outcomes[:steps], before):
            return short.position_values
        return None

    def first_lives(self) -> Iterator[MeadowRun]:
        """Single lives, from the shortest in which a visit counts."""
        for steps in range(self.right.memory, self.right.memory + _FIRST_LIVES):
            _, short = self.run(lives=1, max_steps=steps)
            if short and len((short := replace(self, lives=1).training(short)).experience) == steps:
                yield short

    def _stage(self, **changes: int) -> Stage:
        setup = {
            "size": self.meadow.size,
            "energy": self.meadow.energy,
            "memory": self.right.memory,
            "decay": self.right.decay,
            "lives": self.lives,
            "max_steps": self.meadow.lifetime,
            "starved": STARVED,
            "destinations": self.meadow.destinations.tolist(),
        }
        return Stage(setup | changes, self.meadow.model)
