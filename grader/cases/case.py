"""A case: one world, with the parameters and the seed that an agent meets it under."""

import functools
import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from grader.cases import world_text
from grader.cases.labels import Labels
from grader.cases.quality import Yardstick
from grader.core.results import case_label
from reference import worlds
from reference.maze import Convention, Maze
from reference.model import World

TEXTBOOK_WORLDS = {
    "cliff": worlds.cliff,
    "dyna-maze": worlds.dyna_maze,
    "gridworld": worlds.gridworld,
    "random-walk": worlds.random_walk,
    "windy-grid": worlds.windy_grid,
}


@dataclass(frozen=True)
class NamedWorld:
    """A textbook world, a Gymnasium id, or one of the instructor's, which brings its `table`.

    `options` and `table` are JSON, which keeps this hashable.
    """

    name: str
    options: str = "{}"
    gamma: float | None = None
    horizon: int | None = None
    table: str = field(default="", repr=False)

    def build(self) -> World:
        if self.table:
            world = world_text.from_text(self.table)
        elif self.name in TEXTBOOK_WORLDS:
            world = TEXTBOOK_WORLDS[self.name]()
        else:
            world = worlds.from_gymnasium(self.name, **json.loads(self.options))
        if self.gamma is None:
            return world
        return replace(world, model=replace(world.model, gamma=self.gamma))


WorldSource = Maze | NamedWorld


@dataclass(frozen=True, eq=False)
class Case:
    """Small and picklable: what is costly to make is cached by the process, not kept here."""

    name: str
    hidden: bool
    points: float
    source: WorldSource | None
    """None for an interface that makes its own world from the parameters and the seed."""
    convention: Convention
    parameters: Any
    """An instance of the interface's `Parameters`."""
    seed: bytes
    void: bool = False
    part: str | None = None
    """None in an assignment that has no `[[part]]`."""
    labels: Labels | None = None

    @property
    def label(self) -> str:
        return case_label(self.part, self.name)

    @property
    def maze(self) -> Maze:
        assert isinstance(self.source, Maze)
        return self.source

    @property
    def world(self) -> World:
        assert self.source
        return compiled(self.source, self.convention, self.labels)

    @property
    def yardstick(self) -> Yardstick:
        """Measures policies. A maze's exit counts as a step, in every interface that pays one."""
        assert self.source
        return _yardstick(
            self.source, "enter" if self.convention == "enter" else "exit", self.labels
        )

    @functools.cached_property
    def identity(self) -> str:
        """All that a run can depend on. Points are no part of it."""
        source = asdict(self.source) if self.source else None
        given = self.parameters.model_dump(mode="json")
        labels = [asdict(self.labels)] if self.labels else []
        return json.dumps([source, given, self.seed.hex(), *labels], sort_keys=True)


@functools.lru_cache(maxsize=256)
def compiled(source: WorldSource, convention: Convention, labels: Labels | None = None) -> World:
    if labels:
        return labels.applied_to(compiled(source, "exit" if labels.exits else convention, None))
    return source.world(convention) if isinstance(source, Maze) else source.build()


@functools.lru_cache(maxsize=256)
def _yardstick(source: WorldSource, convention: Convention, labels: Labels | None) -> Yardstick:
    return Yardstick(compiled(source, convention, labels), source.horizon)
