"""What an assignment's folder holds besides its settings: task, starter, solution and examples."""

import functools
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from grader.assignment.loading import FILE, SHIPPED, Assignment, shipped_names
from grader.assignment.reading import read_toml
from grader.core.errors import Refusal, UsageError
from grader.core.results import Status
from grader.core.settings import Settings
from grader.intake.clutter import is_clutter, is_python
from grader.intake.expected import Expected
from grader.intake.files import Files
from grader.intake.submission import read_submission

TASK, STARTER, SOLUTION, EXAMPLES = "task.md", "starter", "solution", "examples"
TEXTBOOK = "textbook"


class Expectation(Settings):
    """A table of `examples.toml`."""

    score: Literal["full", "less", "none"]
    status: Status | None = None
    findings: tuple[str, ...] = ()


def shipped_like(assignment: Assignment) -> list[Path]:
    """The shipped assignments with this one's interface, its namesake first.

    One with parts borrows nothing.
    """
    interface = assignment.config.interface
    if interface is None:
        return []
    folders = (SHIPPED / name for name in sorted(shipped_names(), key=lambda n: n != interface))
    return [folder for folder in folders if _interface_of(folder) == interface]


@functools.cache
def _interface_of(shipped: Path) -> object:
    return read_toml(shipped / FILE).get("interface")


def find(assignment: Assignment, part: str) -> Path | None:
    """The assignment's own file or folder of this name, or else a shipped one's."""
    paths = (folder / part for folder in (assignment.folder, *shipped_like(assignment)))
    return next(filter(Path.exists, paths), None)


def require(assignment: Assignment, part: str) -> Path:
    if (path := find(assignment, part)) is None:
        raise UsageError(f"{assignment.folder} has no {part}, and there is none to borrow.")
    return path


def borrowed(assignment: Assignment, *parts: str) -> list[str]:
    """A sentence for each of these parts that is not the assignment's own."""
    paths = filter(None, (find(assignment, part) for part in parts))
    return [
        f"It has no {path.name} of its own, so that of {path.parent.name} is used."
        for path in paths
        if path.parent != assignment.folder
    ]


def expected(assignment: Assignment) -> Expected:
    """The entry files, with the modules that students were given, to tell those from their own."""
    given = dict(assignment.support)
    if starter := find(assignment, STARTER):
        with suppress(Refusal):  # `validate` reports it, and grading can do without.
            given |= read_submission(starter, Expected(assignment.entries)).contents
    return Expected(assignment.entries, {name: given[name] for name in filter(is_python, given)})


def submission(assignment: Assignment, path: Path) -> Files:
    try:
        return read_submission(path, expected(assignment))
    except Refusal as refusal:
        raise UsageError(f"{path}: {refusal}") from refusal


def examples_in(folder: Path) -> dict[str, Path]:
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    return {
        path.stem if path.is_file() else path.name: path
        for path in entries
        if not is_clutter(path.name)
    }


def expectations(examples: Path) -> dict[str, Expectation]:
    """What `examples.toml`, beside the folder, says of each example."""
    path = examples.with_suffix(".toml")
    try:
        claims = TypeAdapter(dict[str, Expectation]).validate_python(read_toml(path))
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    for name in sorted(claims.keys() - examples_in(examples).keys()):
        raise UsageError(f"{path}: {name}: {examples} has no such example.")
    return claims
