"""Finds an assignment and reads its file. Every complaint names the file and the key."""

import difflib
import tomllib
import typing
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

import assignments
from grader.assignment import own_checks
from grader.assignment.config import Config, MazeTable
from grader.core.errors import UsageError
from grader.core.settings import Settings
from grader.interfaces import presets
from grader.interfaces.base import Interface

FILE = "assignment.toml"
SHIPPED = Path(assignments.__file__).parent
_MAX_BYTES = 4 << 20

Table = TypeVar("Table", bound=BaseModel)


@dataclass(frozen=True)
class Assignment:
    name: str
    """As the user wrote it: a shipped name or a path."""
    folder: Path
    config: Config

    @property
    def interface(self) -> Interface:
        return presets.find(self.config.interface)

    @cached_property
    def run_rules(self) -> str:
        """The settings that bear on a run, rather than on its score."""
        config = self.config
        return repr((config.interface, config.limits.model_dump(), config.clock, config.imports))

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each check's share of a case's points."""
        own = {check.name: check.weight for check in self.config.check}
        weights = {**self.interface.weights, **own, **self.config.scoring.weights}
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    @property
    def hidden_points(self) -> float:
        return sum(table.worth for table in self.config.maze if table.hidden)

    def parameters(self, table: MazeTable) -> Settings:
        merged = {**self.config.parameters, **table.parameters}
        where = f"maze {table.name!r}: " if table.parameters else ""
        return _validate(self.interface.Parameters, merged, self.folder, f"{where}parameters.")

    def error(self, key: str, problem: object) -> UsageError:
        return UsageError(f"{self.folder / FILE}: {key}: {problem}")


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{FILE}"))


def load(name: str) -> Assignment:
    """`name` is a folder, its `assignment.toml`, or the name of a shipped assignment."""
    folder = _find(name)
    assignment = Assignment(name, folder, _validate(Config, _read(folder / FILE), folder))
    _check(assignment)
    return assignment


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or else lists them."""
    choices = list(choices)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."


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


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UsageError(f"{path}: it is larger than {_MAX_BYTES >> 20} MB.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError(f"{path}: it is not UTF-8 text; save it as UTF-8.") from error
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from error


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
    if len(place) < 2 or place[0] != "maze" or not isinstance(place[1], int):
        return ".".join(map(str, place))
    table = data["maze"][place[1]]
    name = repr(table["name"]) if isinstance(table, dict) and "name" in table else place[1] + 1
    return f"maze {name}: {'.'.join(map(str, place[2:]))}".removesuffix(": ")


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
    config = assignment.config
    if config.interface not in presets.names():
        advice = suggest(config.interface, presets.names())
        raise assignment.error("interface", f"{config.interface!r} is unknown. {advice}")
    if config.scoring.rule not in (rules := assignment.interface.rules):
        problem = f"{config.scoring.rule!r} does not apply to {config.interface}."
        raise assignment.error("scoring.rule", f"{problem} Choose from: {', '.join(rules)}.")
    checks = dict(assignment.interface.weights)
    for own in config.check:
        if own.name in checks:
            raise assignment.error(f"check {own.name!r}: name", "another check has it")
        own_checks.function_of(assignment.folder, own)
        checks[own.name] = own.weight
    for name in config.scoring.weights.keys() - checks.keys():
        raise assignment.error(f"scoring.weights.{name}", f"no such check. {suggest(name, checks)}")
    if not any({**checks, **config.scoring.weights}.values()):
        raise assignment.error("scoring.weights", "they are all zero")
    names = [table.name for table in config.maze]
    for table in config.maze:
        if names.count(table.name) > 1:
            raise assignment.error(f"maze {table.name!r}: name", "two mazes have it")
        assignment.parameters(table)
