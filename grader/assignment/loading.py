"""Finds an assignment and reads its file. Every complaint names the file and the key."""

import pickle
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

import assignments
from grader.assignment import consistency, own_checks
from grader.assignment.config import Config, MazeTable, PartTable
from grader.assignment.parts import Part
from grader.assignment.reading import read_text, read_toml, read_tree
from grader.cases.case import Case
from grader.core.errors import UsageError, suggest
from grader.core.results import CaseResult
from grader.core.settings import Settings
from grader.inside.wire import ADAPTER
from grader.interfaces.adapter import Adapter, Homework, OwnFile

FILE = "assignment.toml"
SUPPORT = "support"
SHIPPED = Path(assignments.__file__).parent

Table = TypeVar("Table", bound=BaseModel)


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    """As the user wrote it: a shipped name or a path."""
    folder: Path
    config: Config
    adapter: OwnFile | None = None
    own_algorithms: Mapping[str, OwnFile] = field(default_factory=dict)
    """By file name."""
    support: Mapping[str, bytes] = field(default_factory=dict)
    """The files that are laid over every hand-in."""

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        config = self.config
        if not config.part:
            return (Part(None, PartTable(name="only", interface=config.interface), config),)
        return tuple(Part(one.name, one, config, self._homework(one)) for one in config.part)

    def part_of(self, case: Case | CaseResult) -> Part:
        return next(part for part in self.parts if part.name == case.part)

    @property
    def is_shipped(self) -> bool:
        return self.folder.resolve().parent == SHIPPED.resolve()

    @property
    def entries(self) -> tuple[str, ...]:
        """The files that students hand in."""
        return tuple(dict.fromkeys(part.file for part in self.parts))

    @property
    def kind(self) -> str:
        """Its interface, or those of its parts."""
        return ", ".join(dict.fromkeys(part.interface.name for part in self.parts))

    @property
    def hidden_points(self) -> float:
        return sum(part.points(one) for part in self.parts for one in part.mazes if one.hidden)

    def parameters(self, part: Part, table: MazeTable) -> Settings:
        where = part.where + (f"maze {table.name!r}: " if table.parameters else "")
        given = part.parameters(table)
        parameters = _validate(part.interface.Parameters, given, self.folder, f"{where}parameters.")
        try:
            part.interface.check_parameters(given)
        except ValueError as error:
            raise UsageError(f"{self.folder / FILE}: {where}parameters.{error}") from error
        return parameters

    def error(self, key: str, problem: object) -> UsageError:
        return UsageError(f"{self.folder / FILE}: {key}: {problem}")

    def __reduce__(self) -> tuple[Any, ...]:
        """Every task carries it. A worker unpacks it, and builds its interfaces, only once."""
        return _unpickled, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps([getattr(self, one.name) for one in fields(self)])

    def _homework(self, table: PartTable) -> Homework | None:
        if table.algorithm is None:
            return None
        assert self.adapter and table.file
        return Homework(
            table.file,
            table.algorithm,
            Adapter.of(self.adapter.path, self.adapter.text, table.name.replace("-", "_")),
            {str(name): formula for name, formula in table.schedules.items()},
            table.initial_value,
            table.variants,
            self.own_algorithms.get(table.own_file or ""),
            self.support,
        )


@lru_cache(maxsize=8)
def _unpickled(pickled: bytes) -> Assignment:
    return Assignment(*pickle.loads(pickled))


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{FILE}"))


def load(name: str) -> Assignment:
    """`name` is a folder, its `assignment.toml`, or the name of a shipped assignment."""
    folder = _find(name)
    config = _validate(Config, read_toml(folder / FILE), folder)
    for key, problem in consistency.of_names(config):
        raise UsageError(f"{folder / FILE}: {key}: {problem}")
    adapted = any(part.algorithm for part in config.part)
    own_files = {part.own_file for part in config.part if part.own_file}
    assignment = Assignment(
        name,
        folder,
        config,
        _own_file(folder / ADAPTER) if adapted else None,
        {file: _own_file(folder / file) for file in own_files},
        read_tree(folder / SUPPORT) if config.part and (folder / SUPPORT).is_dir() else {},
    )
    _check(assignment)
    return assignment


def _find(name: str) -> Path:
    path = Path(name)
    if path.name == FILE and path.is_file():
        return path.parent
    if (path / FILE).is_file():
        return path
    if name in shipped_names():
        return SHIPPED / name
    if path.is_dir():
        raise UsageError(f"{path} holds no {FILE}.")
    advice = suggest(name, shipped_names())
    raise UsageError(f"{name!r} is neither an assignment's folder nor a shipped one. {advice}")


def _own_file(path: Path) -> OwnFile:
    return OwnFile(path, read_text(path))


def _validate(model: type[Table], data: dict[str, Any], folder: Path, prefix: str = "") -> Table:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = error.errors(include_url=False)
    # A mistyped key also leaves the right one missing, and a bad item leaves its list empty.
    unknown = [problem for problem in problems if problem["type"] == "extra_forbidden"]
    deep = [problem for problem in problems if problem["type"] != "too_short"]
    lines = []
    for problem in unknown or deep or problems:
        message = problem["msg"].removeprefix("Value error, ").replace("Field required", "missing")
        if unknown:
            message = f"unknown key. {_advice(model, problem['loc'])}"
        lines.append(f"{folder / FILE}: {prefix}{_key(data, problem['loc'])}: {message}")
    raise UsageError("\n".join(lines))


def _key(data: dict[str, Any], place: tuple[str | int, ...]) -> str:
    """Such as `limits.seconds` or `maze 'classic': slip.left`."""
    if len(place) < 2 or place[0] not in ("maze", "part") or not isinstance(place[1], int):
        return ".".join(map(str, place))
    table = data[str(place[0])][place[1]]
    name = repr(table["name"]) if isinstance(table, dict) and "name" in table else place[1] + 1
    return f"{place[0]} {name}: {'.'.join(map(str, place[2:]))}".removesuffix(": ")


def _advice(model: type[BaseModel], place: tuple[str | int, ...]) -> str:
    word, table = str(place[-1]), model
    for key in place[:-1]:
        if isinstance(key, str):
            table = next(_tables_in(table.model_fields[key].annotation), table)
    if table is not model and word in model.model_fields:
        return "It belongs at the top of the file, above every table."
    return suggest(word, table.model_fields) if table.model_fields else "There are none to set."


def _tables_in(annotation: Any) -> Iterator[type[BaseModel]]:
    for argument in typing.get_args(annotation):
        yield from _tables_in(argument)
    if typing.get_origin(annotation) is None and hasattr(annotation, "model_fields"):
        yield annotation


def _check(assignment: Assignment) -> None:
    for part in assignment.parts:
        try:
            _ = part.interface
        except ValueError as error:
            raise assignment.error(f"part {part.name!r}", error) from error
        if part.file in assignment.support:
            problem = (
                f"{SUPPORT}/{part.file} would replace every student's own. Move it to starter/."
            )
            raise assignment.error(f"part {part.name!r}: file", problem)
    for key, problem in consistency.of_parts(assignment.config, assignment.parts):
        raise assignment.error(key, problem)
    for own in assignment.config.check:
        own_checks.function_of(assignment.folder, own)
    for part in assignment.parts:
        for table in part.mazes:
            assignment.parameters(part, table)
