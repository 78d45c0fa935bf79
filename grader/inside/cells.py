"""How a notebook's cells are kept in one Python file, with every line in its place.

    # The code cells of a notebook.
    # %% cell 2
    #! !pip install gymnasium
    import gymnasium
    # %% cell 5, not Python
    #! print("unfinished"

The file is always valid Python: what Python cannot read stands behind `#! `. Cells are numbered
from 1 down the notebook, text cells included.
"""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

HEADER = "# The code cells of a notebook.\n"
_SET_ASIDE = "#! "
_BROKEN = ", not Python"
_MARKER = re.compile(rf"# %% cell (\d{{1,9}})({_BROKEN})?")

_MAGIC = re.compile(
    r"""[%]{1,2}[A-Za-z] | !(?!=) | \?{1,2}[\w.%] | [\w.*]+\?{1,2}\s*$
    | [\w.,]+(?:,\s[\w.]+)*\s*=\s*(?:!|%[A-Za-z])
    | (?:pip|conda|cd|ls|mkdir|matplotlib|load_ext|autoreload)\s+[\w./~-]""",
    re.VERBOSE,
)
_TIMED = re.compile(r"(\w+\s*=\s*)?%time\s+(.+)")
_RUN = re.compile(r"%run\s+(?:-i\s+)?[\"']?(?:\./)?([A-Za-z_]\w*)\.(?:py|ipynb)[\"']?\s*")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
HOLDS_PYTHON = {"time", "capture", "prun", "writefile", "file", "add_to"}
_WRITES = re.compile(r"#! %%(?:write)?file\s+(?:-a\s+)?(?:\./)?(\w+)\.py\s*")
_ADDS_TO = re.compile(r"#! %%add_to\s+([A-Za-z_]\w*)\s*")


class Cell(NamedTuple):
    """`first` is the number, in the whole file, of the cell's first line."""

    number: int
    first: int
    lines: list[str]
    broken: bool

    @property
    def writes(self) -> str | None:
        """The module that the cell saves with `%%writefile`."""
        return self._argument(_WRITES)

    @property
    def adds_to(self) -> str | None:
        """The class that the cell gives more methods with `%%add_to`."""
        return self._argument(_ADDS_TO)

    def _argument(self, magic: re.Pattern[str]) -> str | None:
        found = magic.fullmatch(next(filter(str.strip, self.lines), ""))
        return found[1] if found else None


def join(cells: Iterable[tuple[int, str]]) -> str:
    """One file from the number and the source of each code cell."""
    return HEADER + "".join(_kept(number, source) for number, source in cells if source.strip())


def split(script: str) -> list[Cell]:
    """The cells of a file that `join` made; none for any other file."""
    cells: list[Cell] = []
    if script.startswith(HEADER):
        for number, line in enumerate(script.removesuffix("\n").split("\n"), 1):
            if marker := _MARKER.fullmatch(line):
                cells.append(Cell(int(marker[1]), number + 1, [], bool(marker[2])))
            elif cells:
                cells[-1].lines.append(line)
    return cells


def as_written(line: str) -> str:
    """A line of a cell as the student typed it."""
    if line.startswith(_SET_ASIDE):
        return line.removeprefix(_SET_ASIDE)
    code, found, magic = line.partition("  " + _SET_ASIDE)
    return code.removesuffix(code.lstrip()) + magic if found else line


def without_magics(lines: list[str]) -> Iterator[str]:
    """The same number of lines, with IPython's own syntax set aside."""
    continued = False
    for line in lines:
        text = line.lstrip()
        if continued:
            yield _SET_ASIDE + line
        elif _MAGIC.match(text):
            indent, python = line.removesuffix(text), _meaning(text)
            yield f"{indent}{python or 'pass'}  #! {text}" if indent or python else f"#! {text}"
        else:
            yield line
            continue
        continued = line.endswith("\\")


def is_python(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _meaning(magic: str) -> str:
    """The Python that a magic stands for, where it defines names."""
    if timed := _TIMED.fullmatch(magic):
        return (timed[1] or "") + timed[2]
    if run := _RUN.fullmatch(magic):
        return f"from {run[1]} import *"
    return ""


def _kept(number: int, source: str) -> str:
    source = re.sub(r"\r\n?", "\n", source).replace("\0", "\ufffd").rstrip()
    lines = [f"{line} " if _MARKER.fullmatch(line) else line for line in source.split("\n")]
    python = _as_python(lines)
    kept = python or [_SET_ASIDE + line for line in lines]
    return f"# %% cell {number}{'' if python else _BROKEN}\n" + "\n".join(kept) + "\n"


def _as_python(lines: list[str]) -> list[str] | None:
    source = "\n".join(lines)
    if (magic := _CELL_MAGIC.match(source)) and magic[1] not in HOLDS_PYTHON:
        return [_SET_ASIDE + line for line in lines]
    if is_python(source):
        return lines
    python = list(without_magics(textwrap.dedent(source).split("\n")))
    return python if is_python("\n".join(python)) else None
