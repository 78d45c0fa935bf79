"""Turns an assignment's tables into cases: reads, draws and vets their worlds."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from grader.assignment import own_worlds
from grader.assignment.config import MazeTable, Slip
from grader.assignment.generating import search_for_maze
from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.cases.case import TEXTBOOK_WORLDS, Case, NamedWorld, Source, compiled
from grader.core.errors import UsageError, suggest
from grader.core.results import case_label
from grader.core.seeds import PUBLIC, derive
from grader.core.settings import Generate
from reference import maze as mazes
from reference.maze import Maze, MazeError
from reference.planning import DivergenceError

PRACTICE = "practice-"
_MAX_FILE_BYTES = 4 << 20
_PRACTICE_SIZES = ((3, 4), (5, 5), (7, 7), (11, 11))
_WORLDS = (
    f"The textbook worlds are: {', '.join(TEXTBOOK_WORLDS)}. For one of your own, write "
    'world = "file.py:function".'
)

Remember = Callable[[str, Callable[[], str]], str]
"""Given a key and a way to make a text, returns the text; it may have kept it from before."""


class Cases:
    """Makes cases on demand. Only hidden ones need the `secret`."""

    def __init__(
        self, assignment: Assignment, secret: bytes | None = None, remember: Remember | None = None
    ) -> None:
        self._assignment, self._secret = assignment, secret
        self._remember = remember or (lambda key, make: make())
        self._practice: dict[tuple[str | None, str], Case | None] = {}

    def all(self) -> list[Case]:
        """Part by part."""
        return [self.build(table, part) for part, table in self._tables()]

    def public(self) -> list[Case]:
        return [self.build(table, part) for part, table in self._tables() if not table.hidden]

    def practice(self, name: str, part: str | None = None) -> Case | None:
        """A public case of the same kind as the hidden one of this name, if one can be made."""
        if (part, name) not in self._practice:
            self._practice[part, name] = None
            (owner,) = (one for one in self._assignment.parts if one.name == part)
            if table := practice_tables(self._assignment).get(name):
                with contextlib.suppress(UsageError):
                    self._practice[part, name] = self.build(table, owner)
        return self._practice[part, name]

    def named(self, name: str) -> Case:
        """The first of `all_named`."""
        return self.all_named(name)[0]

    def all_named(self, name: str) -> list[Case]:
        """A public or practice case: in one part for a name like `part/case`, else in each."""
        practice = practice_tables(self._assignment)
        shown = [(p, practice.get(t.name) if t.hidden else t) for p, t in self._tables()]
        tables = {case_label(part.name, t.name): (t, part) for part, t in shown if t}
        if found := [pair for label, pair in tables.items() if name in (label, pair[0].name)]:
            return [self.build(*pair) for pair in found]
        problem = f"no public or practice case is named {name!r}. {suggest(name, tables)}"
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
            objection = interface.objection(case, part.scoring)
        except DivergenceError as error:
            objection = f"its values diverge: {error}"
        except (MazeError, OSError, UnicodeDecodeError) as error:
            objection = f"{table.file}: {error}" if table.file else str(error)
        if objection:
            where = f"part {part.name!r}: " * bool(part.name) + f"maze {table.name!r}: {key}"
            raise assignment.error(where.removesuffix(": "), objection)
        return case

    def _source(self, table: MazeTable, case: Case, key: str) -> Source | None:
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
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise MazeError(f"it is larger than {_MAX_FILE_BYTES >> 20} MB")
        if path.suffix.lower() not in (".png", ".bmp"):
            return path.read_text(encoding="utf-8-sig")
        if table.goal_colour is None:
            raise MazeError(
                'say which colour is the goal: goal_colour = "green" for a map of kuimaze2, or '
                '"red" for one of kuimaze. The other colour marks dangers'
            )
        from reference.images import rows_from_image

        return "\n".join(rows_from_image(path, table.goal_colour))

    def _generated(self, table: MazeTable, wish: Generate, case: Case) -> Maze:
        interface, settings = self._assignment.part_of(case).interface, _settings(table)

        def draw() -> str:
            maze = search_for_maze(interface, wish, settings, case, table.effort)
            return json.dumps([maze.rows, maze.cell_rewards])

        wanted = json.dumps([wish.model_dump(), settings], default=asdict, sort_keys=True)
        key = derive(case.seed, interface.name, case.identity, wanted).hex()
        rows, cell_rewards = json.loads(self._remember(key, draw))
        return Maze(rows, **settings | {"cell_rewards": cell_rewards})


def practice_tables(assignment: Assignment) -> dict[str, MazeTable]:
    """The table of each hidden case's practice case. They tell nothing that is secret.

    A generated maze is drawn again from a public seed. A drawn one gives way to a generated maze
    of a standard size, with the standard slip and rewards. A hidden `world` has no practice case.
    """
    tables = {}
    for table in assignment.config.maze:
        if table.hidden and not table.void and not table.world:
            own = {"name": PRACTICE + table.name, "hidden": False, "points": 0.0}
            if table.layout or table.file:
                own |= _stand_in(assignment, table)
            tables[table.name] = table.model_copy(update=own)
    return tables


def _stand_in(assignment: Assignment, table: MazeTable) -> dict[str, Any]:
    try:
        maze = Maze.from_text(table.layout or Cases(assignment)._read(table))
    except (MazeError, OSError, UnicodeDecodeError):  # Reported when the case itself is built.
        area = 0
    else:
        area = maze.height * maze.width
    height, width = min(_PRACTICE_SIZES, key=lambda size: abs(size[0] * size[1] - area))
    slippery = table.slip is not None and table.slip.forward < 1
    return {
        **dict.fromkeys(("layout", "file", "goal_colour", "rewards", "horizon")),
        "generate": Generate(height=height, width=width),
        "slip": Slip(forward=0.8, left=0.1, right=0.1) if slippery else None,
        "cell_rewards": (),
        "discount": 1.0,
    }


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
