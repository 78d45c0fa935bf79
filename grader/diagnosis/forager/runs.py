"""Runs a rabbit, and checks its compression, its values and its moves."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from pydantic import FiniteFloat

from grader.core.records import Finding, Frozen, Record
from grader.diagnosis.forager import habits, values
from grader.diagnosis.forager.replay import Lives, Rule
from grader.replay.episodes import episode_fault, training_only
from grader.sandbox.experience import Experience
from grader.sandbox.trial import Run, Stage, Trial
from reference.forager import STARVED, Meadow

_PREFIXES = 8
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
class Examiner:
    trial: Trial
    meadow: Meadow
    lives: int
    right: Rule

    def examine(self) -> tuple[Record, Lives | None]:
        """The record with its findings and measures, and the lives unless the run failed."""
        run, lives = self._run(self.meadow.lifetime)
        if run.answer is None or lives is None:
            return run.measured(findings=self._behind_a_failure(run.record)), None
        compression = habits.compression_fault(self.meadow, np.array(run.answer.states))
        learning, measures = self._learning(lives)
        if compression and not habits.tells_moves_apart(self.meadow, lives.labels):
            measures = {}
        findings = tuple(filter(None, (compression, learning)))
        measures = {"compression": float(not compression), **measures}
        return run.measured(findings=findings, measures=measures), lives

    def _stage(self, **more: int) -> Stage:
        setup = {
            "size": self.meadow.size,
            "energy": self.meadow.energy,
            "memory": self.right.memory,
            "decay": self.right.decay,
            "lives": self.lives,
            "starved": STARVED,
            "destinations": self.meadow.destinations.tolist(),
        }
        return Stage(setup | more, self.meadow.model)

    def _run(self, steps: int) -> tuple[Run[Answer], Lives | None]:
        run = self.trial.run(self._stage(max_steps=steps), Answer)
        if run.answer is None or run.experience is None:
            return run, None
        states, slots, worths = run.answer.states, run.answer.slots, run.answer.values
        if not len(states) == len(slots) == len(worths) == len(self.meadow.positions):
            return Run(self.trial.bad_answer(run, "It has the wrong number of positions.")), None
        lives = Lives(self.meadow, run.experience, np.array(slots), np.array(worths))
        return run, self._training_only(lives)

    def _behind_a_failure(self, record: Record) -> tuple[Finding, ...]:
        """A wrong compression often gives states that the learner's list has no place for."""
        if not (record.loaded and record.failure and record.failure.status in ("error", "invalid")):
            return ()
        states = self.trial.run(self._stage(compress_only=True), list[FiniteFloat]).answer
        if states is None or len(states) != len(self.meadow.positions):
            return ()
        fault = habits.compression_fault(self.meadow, np.array(states))
        return (fault,) if fault else ()

    def _training_only(self, lives: Lives) -> Lives:
        def is_right(window: Experience) -> bool:
            return self._is_right(replace(lives, experience=window))

        return replace(lives, experience=training_only(lives.experience, self.lives, is_right))

    def _is_right(self, lives: Lives) -> bool:
        return not self._life_fault(lives) and lives.fits(self.right)

    def _life_fault(self, lives: Lives) -> Finding | None:
        starved = lives.energies <= STARVED
        return episode_fault(lives.experience, self.lives, self.meadow.lifetime, starved)

    def _learning(self, lives: Lives) -> tuple[Finding | None, dict[str, float]]:
        """The learner is held to its own compression, so that one cause gives one failure."""
        if fault := self._life_fault(lives):
            return fault, {}
        if lives.fits(self.right):
            fault = self._choice_fault(lives)
            acted_on = not fault or fault.code == habits.TIES.code
            return fault, {"learnt": float(acted_on), "update": 1.0, "choice": float(not fault)}
        found = values.matches(lives, self.right)
        fault = values.diagnose(found, self.right, self._growing_runs(lives))
        return fault, {"learnt": float(bool(found))}

    def _choice_fault(self, lives: Lives) -> Finding | None:
        """Where grass is good, walking straight to it can pass for acting on the values."""
        fault = habits.choice_fault(lives, self.right)
        if fault and fault.code != habits.TIES.code:
            return fault
        examiner = replace(self, meadow=_sour(self.meadow))
        _, sour = examiner._run(self.meadow.lifetime)
        if sour and examiner._is_right(sour):
            return habits.sour_choice_fault(sour, self.right) or fault
        return fault

    def _growing_runs(self, whole: Lives) -> Iterator[Lives]:
        for steps in range(self.right.memory, self.right.memory + _PREFIXES):
            _, lives = replace(self, lives=1)._run(steps)
            if lives and len(lives.experience) == steps:
                yield lives
        yield whole


def _sour(meadow: Meadow) -> Meadow:
    """Every change has the other sign, and the rabbit has the energy to outlive any diet."""
    energy = meadow.energy + meadow.lifetime * meadow.bite
    return shared(replace(meadow, energy=energy, step_cost=-meadow.step_cost, bite=-meadow.bite))
