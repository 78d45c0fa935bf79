"""Reads an instructor's solution, with the modules of theirs that it imports."""

import ast
import functools
import importlib.util
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.authoring.inference.index import Index
from grader.core.errors import Refusal, UsageError
from grader.inside import parsing
from grader.intake.clutter import is_clutter
from grader.intake.files import Files
from grader.intake.notebook import MAX_CODE_BYTES, as_script

_MOST_FILES = 200
_PACKAGE_DEPTH = 3
"""How far above a file the package that it imports may be."""
PROVIDED = {"gym", "gymnasium", "numpy", "grader"}


@dataclass(frozen=True, eq=False)
class Module:
    path: Path
    name: str
    """Its path in a submission, or in support/."""
    script: bytes
    body: list[ast.stmt]

    @functools.cached_property
    def index(self) -> Index:
        return Index(self.body)

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    def place(self, line: int) -> str:
        """A line of its `script`, by the name and the cell that the instructor knows."""
        found = Files(self.name, {self.name: self.script}).locate(self.name, line)
        return found.model_copy(update={"file": self.path.name}).place

    @property
    def saved_name(self) -> str:
        return self.name.removesuffix(".py") + (".ipynb" if self.is_notebook else ".py")


def read(path: Path) -> list[Module]:
    """The file, or each script and notebook of the folder."""
    if not path.is_dir():
        if path.suffix.lower() not in (".py", ".ipynb"):
            raise UsageError(f"{path} is neither a .py file, a notebook nor a folder of them.")
        return [_module(path, _handed_in_as(path))]
    found = [
        one
        for one in sorted(path.rglob("*"), key=lambda one: (len(one.parts), one))
        if one.suffix.lower() in (".py", ".ipynb")
        and not any(is_clutter(part) or "venv" in part for part in one.relative_to(path).parts)
    ]
    if len(found) > _MOST_FILES:
        raise UsageError(f"{path} holds more than {_MOST_FILES} files. Name the solution's file.")
    return [_module(one, _handed_in_as(one)) for one in found if one.stem != "__init__"]


def imported_by(module: Module) -> list[Module]:
    """The instructor's own modules that it needs, directly or not, named as it imports them."""
    roots = list(module.path.resolve().parents)[: module.name.count("/") + _PACKAGE_DEPTH + 1]
    found, waiting = {module.name: module}, [module]
    for one in waiting:  # The list grows as modules are found.
        for dotted in _imports(one):
            for name, path in _files_of(dotted, roots):
                if name not in found:
                    found[name] = _module(path, name)
                    waiting.append(found[name])
    return waiting[1:]


def _handed_in_as(path: Path) -> str:
    """With the packages around it, and without characters that a part's `file` cannot have."""
    folders = itertools.takewhile(_is_a_package, path.resolve().parents)
    stem = re.sub(r"^\W+", "", re.sub(r"[^\w .,+()-]+", "_", path.stem)) or "homework"
    return "/".join([*reversed([folder.name for folder in folders]), f"{stem}.py"])


def _is_a_package(folder: Path) -> bool:
    return folder.name.isidentifier() and (folder / "__init__.py").is_file()


def _module(path: Path, name: str) -> Module:
    try:
        data = path.read_bytes()
        script = as_script(data) if path.suffix.lower() == ".ipynb" else data
        if len(script) > MAX_CODE_BYTES:
            raise Refusal("It has more than 1 MB of code.")
        body = _parsed(script, path.resolve())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}.") from error
    except SyntaxError as error:
        raise UsageError(f"{path}:{error.lineno or 1}: {error.msg}") from error
    except (Refusal, ValueError, RecursionError, MemoryError) as error:
        raise UsageError(f"{path}: {error}") from error
    return Module(path, name, script, body)


@functools.lru_cache(maxsize=2 * _MOST_FILES)
def _parsed(script: bytes, path: Path) -> list[ast.stmt]:
    """A function is the same node whichever file imports it."""
    return parsing.parse(importlib.util.decode_source(script), str(path)).body


def _imports(module: Module) -> Iterator[list[str]]:
    for node in module.index.imports:
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        else:
            package = module.name.split("/")[: -node.level] if node.level else []
            package += node.module.split(".") if node.module else []
            yield from ([*package, alias.name] for alias in node.names)


def _files_of(dotted: list[str], roots: list[Path]) -> Iterator[tuple[str, Path]]:
    """The file of the module and of each package around it. Only packages are looked for above."""
    if dotted[0] in PROVIDED:
        return
    for root in roots:
        stems = ["/".join(dotted[: count + 1]) for count in range(len(dotted))]
        names = [name for stem in stems for name in (f"{stem}/__init__.py", f"{stem}.py")]
        if root != roots[0]:
            names.remove(f"{dotted[0]}.py")
        if found := [(name, root / name) for name in names if (root / name).is_file()]:
            yield from found
            return
