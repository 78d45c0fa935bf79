"""`forager`: a rabbit compresses where it is, and learns from a short memory what that is worth."""

import functools
import math
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from grader.cases.case import Case
from grader.core.records import Record
from grader.core.settings import Scoring, Settings
from grader.diagnosis.forager.replay import Lives, Rule
from grader.diagnosis.forager.runs import Examiner, shared
from grader.figures.kinds import CurveFigure, Figure, GridFigure, Panel, Series, TableFigure
from grader.interfaces.base import Interface
from grader.interfaces.credit import by_method
from grader.sandbox.failures import Expectations
from grader.sandbox.trial import Trial
from reference.forager import Life, Meadow
from reference.model import Model, World
from reference.policies import uniform_policy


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
        examiner = Examiner(trial, _meadow(given), given.lives, Rule(given.memory, given.decay))
        record, lives = examiner.examine()
        if lives and np.isfinite(lives.position_values).all():
            return record.model_copy(update=_foraging(lives))
        return record

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """Anyone can guess that nearer is better, so values forage only if learnt and acted on."""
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
    return shared(
        Meadow(given.size, given.energy, given.step_cost, given.bite, bites, given.lifetime)
    )


@functools.lru_cache(maxsize=16)
def _yardsticks(meadow: Meadow) -> dict[str, Life]:
    """A rabbit without memory learns nothing, so all its moves stay tied."""
    return {
        "Without memory": meadow.life(uniform_policy(meadow.model)),
        "Optimum": meadow.life(meadow.optimal_policy()),
    }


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
