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
from grader.diagnosis.forager.checks import examine
from grader.diagnosis.forager.runs import MeadowRun, shared
from grader.figures.kinds import CurveFigure, Figure, GridFigure, Panel, Series, TableFigure
from grader.interfaces import small_case
from grader.interfaces.base import Interface
from grader.interfaces.credit import by_method
from grader.sandbox.failures import Expectations
from grader.sandbox.hurdles import Aspect, Hurdle
from grader.sandbox.trial import Trial
from reference.forager import Life, Meadow
from reference.model import Model, World
from reference.policies import uniform_policy


class Parameters(Settings):
    size: int = Field(5, ge=3, le=6, description="The meadow's width and height.")
    energy: float = Field(5.0, gt=0, le=100, description="The rabbit's energy at birth.")
    step_cost: float = Field(0.3, gt=0, le=100, description="Energy lost in any other step.")
    bite: float = Field(2.0, ge=0.01, le=100, description="Energy gained by a step onto grass.")
    grass: float = Field(4.0, gt=0, description="The grass's energy: one to four bites.")
    lifetime: int = Field(60, ge=20, le=200, description="The most steps in a life.")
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
    weights = {"compression": 0.1, "update": 0.15, "choice": 0.35, "foraging": 0.4}
    """A rabbit that never acts on its values can pass the first two, so they make a quarter."""

    def measure(self, case: Case, trial: Trial) -> Record:
        given: Parameters = case.parameters
        passed = {"episodes": given.lives, "memory": given.memory, "decay": given.decay}
        record, run = examine(trial, _meadow(given), passed)
        if run and np.isfinite(run.position_values).all():
            return record.but(**_foraging(run))
        return record

    def hurdles(self, case: Case, trial: Trial) -> list[Hurdle]:
        checks = {"compression": Aspect.UPDATE, "update": Aspect.UPDATE, "choice": Aspect.CHOICE}
        return [small_case.hurdle(self, case, checks, lines=200_000, lives=6)]

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """Anyone can guess that nearer is better, so good values count only if they are used."""
        used = record.measures.get("learnt", 0.0)
        foraging = scoring.ramp(min(used, record.quality or 0.0)) if used else 0.0
        return by_method(record, self.weights, foraging)

    def figures(self, case: Case, record: Record) -> list[Figure]:
        if not record.data:
            return []
        meadow = _meadow(case.parameters)
        theirs = Life(np.array(record.data["energy"]), np.array(record.data["alive"]))
        lives = {"Your rabbit": theirs, **_worst_and_best(meadow)}
        return [*_life_figures(lives), _values_figure(meadow.size, record.data["values"])]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        given: Parameters = case.parameters
        if given.energy <= given.step_cost * max(given.memory, given.size):
            return "the rabbit can starve before it finds the grass; raise parameters.energy"
        return None


def _meadow(given: Parameters) -> Meadow:
    bites = round(given.grass / given.bite)
    return shared(
        Meadow(given.size, given.energy, given.step_cost, given.bite, bites, given.lifetime)
    )


@functools.lru_cache(maxsize=16)
def _worst_and_best(meadow: Meadow) -> dict[str, Life]:
    """The lives that yours is measured against. A rabbit that learns nothing moves at random."""
    return {
        "Random moves": meadow.life(uniform_policy(meadow.model)),
        "Best possible": meadow.life(meadow.optimal_policy()),
    }


def _foraging(run: MeadowRun) -> dict[str, Any]:
    """Quality runs from 0 for random moves to 1 at the optimum, by the mean energy at the end."""
    meadow, cells = run.meadow, run.meadow.size**2
    life = meadow.life(meadow.greedy(run.position_values))
    worst, best = (other.energy[-1] for other in _worst_and_best(meadow).values())
    data = {
        "energy": life.energy.round(3).tolist(),
        "alive": life.alive.round(4).tolist(),
        "values": run.position_values[::cells].tolist(),
    }
    return {"quality": round(float((life.energy[-1] - worst) / (best - worst)), 9), "data": data}


def _life_figures(lives: Mapping[str, Life]) -> list[Figure]:
    series = [
        Series(
            name,
            list(range(len(life.energy))),
            life.energy.tolist(),
            "dashed" if name == "Best possible" else "line",
        )
        for name, life in lives.items()
    ]
    caption = (
        "The average energy of a rabbit that always takes the best move by your final values. "
        "A rabbit that has starved counts as having no energy."
    )
    rows = [(name, f"{one.energy[-1]:.2f}", f"{one.alive[-1]:.1%}") for name, one in lives.items()]
    return [
        CurveFigure("Energy over a life", caption, "Step", "Mean energy", series),
        TableFigure("At the end of a life", "", ("Rabbit", "Mean energy", "Still alive"), rows),
    ]


def _values_figure(size: int, values: list[float]) -> Figure:
    cells = tuple(divmod(cell, size) for cell in range(size**2))
    still = Model.from_table([[[(1.0, cell, 0.0, True)]] for cell in range(size**2)])
    grid = World(still, ("stay",), ("G" + "." * (size - 1), *["." * size] * (size - 1)), cells)
    panel = Panel("Your values", values=values)
    caption = "What each cell is worth to your rabbit when the grass is in the corner G."
    return GridFigure("Values", caption, grid, [panel])


INTERFACE = Forager()
