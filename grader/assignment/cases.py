"""Turns an assignment's tables into cases: reads, draws and vets their worlds."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from grader.assignment import own_worlds, practice
from grader.assignment.config import MazeTable
from grader.assignment.generating import search_for_maze
from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.assignment.reading import MAX_BYTES
from grader.cases.case import TEXTBOOK_WORLDS, Case, NamedWorld, WorldSource, compiled
from grader.core.errors import UsageError, suggest
from grader.core.results import case_label
from grader.core.seeds import PUBLIC, derive
from grader.core.settings import Generate
from reference import maze as mazes
from reference.maze import Maze, MazeError
from reference.planning import DivergenceError

_WORLDS = (
    f"The textbook worlds are: {', '.join(TEXTBOOK_WORLDS)}. For one of your own, write "
    'world = "file.py:function".'
)


class Cases:
    """Makes cases on demand. Only hidden ones need the `secret`.

    Generating a maze takes seconds, so `known` may be the `generated` of an earlier `Cases`.
    """

    def __init__(
        self,
        assignment: Assignment,
        secret: bytes | None = None,
        known: Mapping[str, str] | None = None,
    ) -> None:
        self._assignment, self._secret = assignment, secret
        self._known = known or {}
        self.generated: dict[str, str] = {}
        """The generated mazes of the cases made so far, by a hash of their seed and settings."""

    def all(self) -> list[Case]:
        """Part by part."""
        return [self.build(table, part) for part, table in self._tables()]

    def public(self) -> list[Case]:
        return [self.build(table, part) for part, table in self._tables() if not table.hidden]

    def drawn_maze(self, table: MazeTable) -> Maze | None:
        """The table's `layout` or `file`. A faulty one is reported when its case is built."""
        with contextlib.suppress(MazeError, OSError, UnicodeDecodeError):
            if table.layout or table.file:
                return Maze.from_text(table.layout or self._read(table))
        return None

    def named(self, name: str) -> Case:
        """The first of `all_named`."""
        return self.all_named(name)[0]

    def all_named(self, name: str) -> list[Case]:
        """A public or practice case: in one part for a name like `part/case`, else in each."""
        firsts = practice_tables(self._assignment)
        shown = [(part, firsts.get(table.name, table)) for part, table in self._tables()]
        tables = {case_label(part.name, t.name): (t, part) for part, t in shown if not t.hidden}
        choices = list(tables)
        for part, first in (pair for pair in shown if pair[1] in firsts.values()):
            for table in (practice.redrawn(first, n + 1) for n in range(practice.MOST_DRAWS)):
                tables.setdefault(case_label(part.name, table.name), (table, part))
        if found := [pair for label, pair in tables.items() if name in (label, pair[0].name)]:
            return [self.build(*pair) for pair in found]
        problem = f"no public or practice case is named {name!r}. {suggest(name, choices)}"
        raise self._assignment.error("maze", problem)

    def _tables(self) -> list[tuple[Part, MazeTable]]:
        return [(part, table) for part in self._assignment.parts for table in part.mazes]

    def build(self, table: MazeTable, part: Part | None = None) -> Case:
        """By default, for the first part that uses the table."""
        assignment = self._assignment
        users = (one for one in assignment.parts if table.parts is None or one.name in table.parts)
        part = part or next(users)
        root, interface = self._secret if table.hidden else PUBLIC, part.interface
        assert root, "a hidden case needs the secret"
        case = Case(
            table.name,
            table.hidden,
            part.points(table),
            None,
            interface.convention,
            assignment.parameters(part, table),
            derive(root, "case", table.name),
            part=part.name,
        )
        if table.void:
            return replace(case, void=True)
        key = next(
            (key for key in ("layout", "file", "generate", "world") if getattr(table, key)), ""
        )
        try:
            case = replace(case, source=self._source(table, case, key))
            case = _labelled(case, table, part)
            reason = interface.unfair_reason(case, part.scoring)
        except DivergenceError as error:
            reason = f"its values diverge: {error}"
        except (MazeError, OSError, UnicodeDecodeError) as error:
            reason = f"{table.file}: {error}" if table.file else str(error)
        if reason:
            where = f"{part.where}maze {table.name!r}: {key}"
            raise assignment.error(where.removesuffix(": "), reason)
        return case

    def _source(self, table: MazeTable, case: Case, key: str) -> WorldSource | None:
        takes = self._assignment.part_of(case).interface.takes
        if takes == "nothing":
            if key:
                raise MazeError("this interface makes its own world from the parameters")
            return None
        if table.world:
            if takes == "maze":
                raise MazeError("this interface needs a maze: give layout, file or generate")
            return self._named_world(table, case)
        if table.generate:
            return self._generated(table, table.generate, case)
        if not key:
            raise MazeError("give one of layout, file, generate and world")
        return Maze.from_text(table.layout or self._read(table), **_settings(table))

    def _named_world(self, table: MazeTable, case: Case) -> NamedWorld:
        name, folder = str(table.world), self._assignment.folder
        options = json.dumps(table.options, sort_keys=True, default=str)
        if table.options and (name in TEXTBOOK_WORLDS or name.endswith(".json")):
            raise MazeError(f"{name} takes no options")
        gamma = table.discount if "discount" in table.model_fields_set else None
        try:
            own = own_worlds.table_of(folder, name, options, derive(case.seed, "own world"))
            world = NamedWorld(name, options, gamma, table.horizon, own)
            compiled(world, case.convention, None)
        except UsageError:
            raise
        except Exception as error:  # Gymnasium and its environments raise errors of many kinds.
            advice = "" if own_worlds.file_of(name) else f" {_WORLDS}"
            raise MazeError(f"{error}{advice}") from error
        return world

    def _read(self, table: MazeTable) -> str:
        path = self._assignment.folder / str(table.file)
        if path.stat().st_size > MAX_BYTES:
            raise MazeError(f"it is larger than {MAX_BYTES >> 20} MB")
        if path.suffix.lower() not in (".png", ".bmp"):
            return path.read_text(encoding="utf-8-sig")
        if table.goal_colour is None:
            raise MazeError(
                'say which colour is the goal: goal_colour = "green" for a map of kuimaze2, or '
                '"red" for one of kuimaze. The other colour marks dangers'
            )
        from reference.images import rows_from_image

        return "\n".join(rows_from_image(path, table.goal_colour))

    def _generated(self, table: MazeTable, spec: Generate, case: Case) -> Maze:
        interface, settings = self._assignment.part_of(case).interface, _settings(table)
        wanted = json.dumps([spec.model_dump(), settings], default=asdict, sort_keys=True)
        key = derive(case.seed, interface.name, case.identity, wanted).hex()
        if not (text := self.generated.get(key) or self._known.get(key)):
            corner = practice.walled_corner(table)
            maze = search_for_maze(interface, spec, settings, case, table.effort, corner)
            text = json.dumps([maze.rows, maze.cell_rewards])
        self.generated[key] = text
        rows, cell_rewards = json.loads(text)
        return Maze(rows, **settings | {"cell_rewards": cell_rewards})


def practice_tables(assignment: Assignment) -> dict[str, MazeTable]:
    """The first draw of each hidden case's practice case, by the hidden case's name."""
    return practice.tables(assignment, Cases(assignment).drawn_maze)


def _settings(table: MazeTable) -> dict[str, Any]:
    return {
        "slip": mazes.Slip(**table.slip.model_dump()) if table.slip else mazes.Slip(),
        "rewards": mazes.Rewards(**table.rewards.model_dump() if table.rewards else {}),
        "cell_rewards": tuple((cell.row, cell.column, cell.reward) for cell in table.cell_rewards),
        "gamma": table.discount,
        "horizon": table.horizon,
    }


def _labelled(case: Case, table: MazeTable, part: Part) -> Case:
    """Labels are added last, so that they never change which maze is generated."""
    case = replace(case, labels=table.labels)
    if not case.source or not (case.labels or isinstance(case.source, NamedWorld)):
        return case
    try:
        world = case.world
    except ValueError as error:
        raise MazeError(str(error)) from error
    if not part.homework and (world.states or world.actions):
        raise MazeError(
            f"{part.interface.name} has its own form of states and actions. For tuples and names, "
            'use a [[part]] with an algorithm; or number the states with states = "numbers"'
        )
    return case
