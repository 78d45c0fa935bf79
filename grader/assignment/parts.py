"""The parts of an assignment. One with only an `interface` is a single part without a name."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.assignment.config import Config, MazeTable, OwnCheck, PartTable
from grader.core.settings import Scoring
from grader.interfaces import algorithms, presets
from grader.interfaces.adapter import Homework
from grader.interfaces.base import Interface


@dataclass(frozen=True, eq=False)
class Part:
    """It holds the text of every file that it rests on, so any worker can grade it."""

    name: str | None
    table: PartTable
    config: Config
    homework: Homework | None = None
    """None for a ready-made interface."""

    @cached_property
    def interface(self) -> Interface:
        if self.homework:
            return algorithms.interface_for(self.homework)
        return presets.find(str(self.table.interface))

    @property
    def title(self) -> str:
        return self.table.title or self.name or self.config.title

    @property
    def where(self) -> str:
        """How a complaint about one of its keys begins."""
        return f"part {self.name!r}: " if self.name else ""

    @property
    def file(self) -> str:
        return self.table.file or self.interface.file

    @property
    def mazes(self) -> list[MazeTable]:
        return [maze for maze in self.config.maze if maze.parts is None or self.name in maze.parts]

    @property
    def own_checks(self) -> list[OwnCheck]:
        return [one for one in self.config.check if one.parts is None or self.name in one.parts]

    @cached_property
    def scoring(self) -> Scoring:
        """The assignment's. A rule that is meant for another part does not apply."""
        given = self.config.scoring
        applies = given.rule in self.interface.rules
        return given if applies else given.model_copy(update={"rule": "quality"})

    @property
    def given_weights(self) -> dict[str, float]:
        own = {check.name: check.weight for check in self.own_checks}
        chosen = self.config.scoring.weights | self.table.weights
        return {
            name: chosen.get(name, one) for name, one in {**self.interface.weights, **own}.items()
        }

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each check's share of a case's points."""
        given = self.given_weights
        return {name: weight / sum(given.values()) for name, weight in given.items()}

    @cached_property
    def rules(self) -> str:
        """The settings that bear on a run, rather than on its score."""
        config, homework = self.config, self.homework
        rules = self.table.model_dump(exclude={"name", "title", "points", "weights", "parameters"})
        rules |= {"limits": config.limits.model_dump(), "clock": config.clock}
        rules |= {"imports": config.imports}
        if homework:
            own = homework.own_algorithm
            rules["adapter"] = homework.adapter.source, homework.adapter.function, own and own.text
        return json.dumps(rules, sort_keys=True)

    def points(self, maze: MazeTable) -> float:
        """A part's total is shared among its cases in proportion to their own points."""
        if self.table.points is None or not maze.worth:
            return maze.worth
        return self.table.points * maze.worth / sum(one.worth for one in self.mazes)

    def parameters(self, maze: MazeTable) -> dict[str, Any]:
        """The case's beat the part's, which beat the assignment's."""
        shared, own = (self._meant_for_it(one.parameters) for one in (self.config, maze))
        return shared | self.table.parameters | own

    def _meant_for_it(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """Among several parts, each passes over the keys that only another one takes."""
        alone = len(self.config.part) < 2
        known = self.interface.parameter_names
        return {name: value for name, value in parameters.items() if alone or name in known}
