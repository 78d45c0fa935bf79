"""`forager`: a rabbit compresses where it is, and learns from a short memory what that is worth."""

import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from grader.assignment.config import Scoring
from grader.case import Case
from grader.diagnosis.credit import by_method
from grader.diagnosis.episodes import episode_fault, training_only
from grader.diagnosis.forager import values
from grader.diagnosis.forager.habits import choice_fault, compression_fault
from grader.diagnosis.forager.replay import Lives, Rule
from grader.figures import CurveFigure, Figure, GridFigure, Panel, Series, TableFigure
from grader.interfaces.base import Interface
from grader.limits import Settings
from grader.records import Finding, Frozen, Record
from grader.sandbox.experience import Experience
from grader.sandbox.failures import Expectations
from grader.sandbox.trial import Stage, Trial
from reference.forager import STARVED, Life, Meadow
from reference.model import Model, World
from reference.policies import uniform_policy

_PREFIXES = 8
"""How many ever longer first lives are run in search of the first wrong value."""


class Parameters(Settings):
    size: int = Field(5, ge=3, le=6, description="The grid's side.")
    energy: float = Field(5.0, gt=0, le=100, description="The rabbit's, at birth.")
    step_cost: float = Field(0.3, gt=0, le=100, description="Lost in a step without a bite.")
    bite: float = Field(2.0, ge=0.01, le=100, description="Gained in a step that ends on grass.")
    grass: float = Field(4.0, gt=0, description="The grass's energy: one to four bites.")
    lifetime: int = Field(60, ge=20, le=200, description="Where a life is truncated.")
    lives: int = Field(20, ge=1, le=100)
    memory: int = Field(4, ge=1, le=10, description="How many changes follow a visit.")
    decay: float = Field(0.5, gt=0, le=1, description="The changes weigh 1, decay, decay**2, ...")

    @model_validator(mode="after")
    def _has_whole_bites(self) -> Self:
        if not any(math.isclose(self.grass, bites * self.bite) for bites in range(1, 5)):
            raise ValueError(f"grass ({self.grass:g}) must be 1 to 4 times bite ({self.bite:g})")
        return self


class Answer(Frozen):
    """For each position."""

    states: list[FiniteFloat]
    values: list[float]


class Forager(Interface):
    name = "forager"
    driver = "forager"
    expected = Expectations(
        defines="functions `compress(rabbit, grass)` and `learn(env, lives, memory, decay)`",
        returns="a value for each compressed state, as a list or a dict",
    )
    Parameters = Parameters
    takes = "nothing"
    weights = {"compression": 0.2, "update": 0.4, "choice": 0.2, "foraging": 0.2}

    def measure(self, case: Case, trial: Trial) -> Record:
        given: Parameters = case.parameters
        record, lives = _run(given, trial, given.lives, given.lifetime)
        if lives is None:
            return record
        lives = _training_only(given, lives)
        compression = compression_fault(lives)
        learning, measures = _learning(given, trial, lives)
        measured: dict[str, Any] = {
            "findings": tuple(filter(None, (compression, learning))),
            "measures": {"compression": float(not compression), **measures},
        }
        if np.isfinite(lives.position_values).all():
            measured |= _foraging(lives)
        return record.model_copy(update=measured)

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """Anyone can guess that nearer is better, so only values that were learnt may forage."""
        foraging = record.measures.get("learnt", 0.0) * scoring.ramp(record.quality)
        return by_method(record, self.weights, foraging)

    def figures(self, case: Case, record: Record) -> list[Figure]:
        if not record.data:
            return []
        meadow = _meadow(case.parameters)
        theirs = Life(np.array(record.data["energy"]), np.array(record.data["alive"]))
        lives = {"Your rabbit": theirs, **_yardsticks(meadow)}
        return [*_life_figures(lives), _values_figure(meadow.size, record.data["values"])]

    def objection(self, case: Case, scoring: Scoring) -> str | None:
        given: Parameters = case.parameters
        if given.energy <= given.step_cost * max(given.memory, given.size):
            return "the rabbit can starve before its memory fills or it reaches the grass"
        return None


def _meadow(given: Parameters) -> Meadow:
    bites = round(given.grass / given.bite)
    return _shared(given.size, given.energy, given.step_cost, given.bite, bites, given.lifetime)


_shared = functools.lru_cache(maxsize=16)(Meadow)


@functools.lru_cache(maxsize=16)
def _yardsticks(meadow: Meadow) -> dict[str, Life]:
    """A rabbit without memory learns nothing, so all its moves stay tied."""
    return {
        "Without memory": meadow.life(uniform_policy(meadow.model)),
        "Optimum": meadow.life(meadow.optimal_policy()),
    }


def _run(given: Parameters, trial: Trial, lives: int, steps: int) -> tuple[Record, Lives | None]:
    meadow = _meadow(given)
    setup = given.model_dump(include={"size", "energy", "memory", "decay"}) | {
        "lives": lives,
        "max_steps": steps,
        "starved": STARVED,
        "destinations": meadow.destinations.tolist(),
    }
    run = trial.run(Stage(setup, meadow.model), Answer)
    if run.answer is None or run.experience is None:
        return run.record, None
    states, values = np.array(run.answer.states), np.array(run.answer.values)
    if not len(states) == len(values) == len(meadow.positions):
        return trial.bad_answer(run, "It has the wrong number of positions."), None
    return run.record, Lives(meadow, run.experience, states, values)


def _training_only(given: Parameters, lives: Lives) -> Lives:
    def is_right(window: Experience) -> bool:
        part = replace(lives, experience=window)
        return not _life_fault(given, part) and part.fits(Rule(given.memory, given.decay))

    return replace(lives, experience=training_only(lives.experience, given.lives, is_right))


def _life_fault(given: Parameters, lives: Lives) -> Finding | None:
    return episode_fault(lives.experience, given.lives, given.lifetime, lives.energies <= STARVED)


def _learning(
    given: Parameters, trial: Trial, lives: Lives
) -> tuple[Finding | None, dict[str, float]]:
    """The learner is held to its own compression, so that one cause gives one failure."""
    right = Rule(given.memory, given.decay)
    if fault := _life_fault(given, lives):
        return fault, {}
    if lives.fits(right):
        fault = choice_fault(lives, right)
        return fault, {"learnt": 1.0, "update": 1.0, "choice": float(not fault)}
    found = values.matches(lives, right)
    fault = values.diagnose(found, right, _growing_runs(given, trial, lives))
    return fault, {"learnt": float(bool(found))}


def _growing_runs(given: Parameters, trial: Trial, whole: Lives) -> Iterator[Lives]:
    for steps in range(given.memory, given.memory + _PREFIXES):
        _, lives = _run(given, trial, 1, steps)
        if lives and len(lives.experience) == steps:
            yield lives
    yield whole


def _foraging(lives: Lives) -> dict[str, Any]:
    """Quality runs from 0 without memory to 1 at the optimum, by the mean energy at the end."""
    meadow, cells = lives.meadow, lives.meadow.size**2
    life = meadow.life(meadow.greedy(lives.position_values))
    worst, best = (other.energy[-1] for other in _yardsticks(meadow).values())
    data = {
        "energy": life.energy.round(3).tolist(),
        "alive": life.alive.round(4).tolist(),
        "values": lives.position_values[::cells].tolist(),
    }
    return {"quality": round(float((life.energy[-1] - worst) / (best - worst)), 9), "data": data}


def _life_figures(lives: Mapping[str, Life]) -> list[Figure]:
    series = [
        Series(
            name,
            list(range(len(life.energy))),
            life.energy.tolist(),
            "dashed" if name == "Optimum" else "line",
        )
        for name, life in lives.items()
    ]
    caption = "The exact mean over all lives, acting on the final values. Starved counts as 0."
    rows = [(name, f"{one.energy[-1]:.2f}", f"{one.alive[-1]:.1%}") for name, one in lives.items()]
    return [
        CurveFigure("Energy over a life", caption, "Step", "Mean energy", series),
        TableFigure("At the end of a life", "", ("Rabbit", "Mean energy", "Still alive"), rows),
    ]


def _values_figure(size: int, values: list[float]) -> Figure:
    cells = tuple(divmod(cell, size) for cell in range(size**2))
    still = Model.from_table([[[(1.0, cell, 0.0, True)]] for cell in range(size**2)])
    grid = World(still, ("stay",), ("." * size,) * size, cells)
    panel = Panel("Your values", values=values, marked=[0])
    caption = "What each cell is worth to your rabbit when the grass is in the marked corner."
    return GridFigure("Values", caption, grid, [panel])


INTERFACE = Forager()
