"""A world of the instructor's own: `world = "worlds.py:function"`.

The function runs here, and the case keeps only the table that it gave. So a worker needs no
shared folder, a run is made again exactly when the world changes, and a handout can hold a public
world without the file, which may define hidden ones too.
"""

import contextlib
import functools
import inspect
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.cases.world_text import as_text
from grader.core.errors import UsageError, suggest
from grader.core.own_code import blaming, run_file
from reference import worlds
from reference.maze import Maze
from reference.model import Model, World
from reference.tables import from_arrays, from_table

_SEED = "seed"


def file_of(world: str) -> str | None:
    """The file that defines it, unless it is a textbook world or a Gymnasium id."""
    file = world.rpartition(":")[0]
    return file if file.endswith(".py") else world if world.endswith(".json") else None


def table_of(folder: Path, world: str, options: str, seed: bytes) -> str:
    """Empty unless the world is the instructor's own. A copied assignment has it in a JSON file."""
    if (file := file_of(world)) is None:
        return ""
    if not (path := folder / file).is_file():
        raise ValueError(f"there is no file {path}")
    if file == world:
        return path.read_text(encoding="utf-8-sig").strip()
    name, number = world.rpartition(":")[2], int.from_bytes(seed[:4])
    return _checked(folder.resolve(), path, path.read_bytes(), name, options, number)


@functools.lru_cache(maxsize=64)
def _checked(folder: Path, path: Path, source: bytes, name: str, options: str, seed: int) -> str:
    """`source` is here for the cache's key."""
    first, second = (_made(folder, path, name, json.loads(options), seed) for _ in range(2))
    if first != second:
        raise UsageError(
            f"{path}: `{name}` gives another world each time, so grades would not repeat. Give it "
            "a parameter `seed`, and draw its random numbers from that."
        )
    return first


def _made(folder: Path, path: Path, name: str, options: dict[str, Any], seed: int) -> str:
    with _importing_from(path.resolve().parent, folder, folder / "support"):
        defined = vars(run_file(path))
        if not callable(function := defined.get(name)):
            others = [key for key, one in defined.items() if inspect.isfunction(one)]
            raise UsageError(f"{path} has no function `{name}`. {suggest(name, others)}")
        line = function.__code__.co_firstlineno if inspect.isfunction(function) else None
        with blaming(path, f"`{name}` failed", line):
            drawn = {_SEED: seed} if _SEED in inspect.signature(function).parameters else {}
            made = function(**drawn | options)
        with blaming(path, f"`{name}` does not give a world", line):
            return as_text(_as_world(made))


def _as_world(made: Any) -> World:
    match made:
        case World():
            return made
        case Maze():
            return made.world()
        case Model():
            return World(made, tuple(f"action {number}" for number in range(made.n_actions)))
        case tuple([first, second]):
            return from_arrays(first, second)
        case dict() | list():
            return from_table(made)
    if hasattr(getattr(made, "unwrapped", made), "P"):
        return worlds.from_environment(made)
    raise ValueError(
        "return a table P, an environment that has one, the arrays (transitions, rewards) or a "
        f"World, not {type(made).__name__}"
    )


@contextlib.contextmanager
def _importing_from(*folders: Path) -> Iterator[None]:
    """Its neighbours can be imported, and are forgotten afterwards. What it prints is no output."""
    path, writes, known = sys.path[:], sys.dont_write_bytecode, set(sys.modules)
    sys.path[:0], sys.dont_write_bytecode = map(str, folders), True
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        for name in [name for name in sys.modules.keys() - known if _is_in(name, folders)]:
            del sys.modules[name]
        sys.path[:], sys.dont_write_bytecode = path, writes


def _is_in(module: str, folders: tuple[Path, ...]) -> bool:
    """A virtual environment inside the folder does not count."""
    top = module.partition(".")[0]
    file = Path(getattr(sys.modules[module], "__file__", None) or "/")
    return any(file == one / f"{top}.py" or file.is_relative_to(one / top) for one in folders)
