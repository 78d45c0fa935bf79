"""Turns a Jupyter notebook into the Python file that is graded."""

import json
import warnings
from typing import Any

from grader.core.errors import Refusal
from grader.inside import cells
from grader.intake.limits import MAX_BYTES, MEGABYTE

MAX_CODE_BYTES = MEGABYTE
_MAX_BYTES_WITHOUT_OUTPUTS = 20 * MEGABYTE
_MAX_OBJECTS = 500_000
_SAVE_AGAIN = "Open it in Jupyter or Colab, save it again, and hand in that file."
_CLEAR = "Clear its outputs, save it, and hand it in again."


def as_script(data: bytes) -> bytes:
    """The notebook's code cells as one file, or a `Refusal` that says what is wrong with it."""
    code = [(number, source) for number, kind, source in read_cells(data) if kind == "code"]
    if sum(len(source) + 20 for _, source in code) > MAX_CODE_BYTES:
        raise Refusal(
            f"Your notebook has more than {MAX_CODE_BYTES // MEGABYTE} MB of code. "
            "Remove any data that you pasted into its cells."
        )
    return cells.join(code).encode(errors="replace")


def read_cells(data: bytes) -> list[tuple[int, str, str]]:
    """The number, the type and the source of each cell, from the top down."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"Your notebook is larger than {MAX_BYTES // MEGABYTE} MB. {_CLEAR}")
    if not data.strip():
        raise Refusal(f"Your notebook is an empty file. {_SAVE_AGAIN}")
    import nbformat  # It takes a third of a second to load.

    library: Any = nbformat
    text = _without_outputs(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            # `nbformat.reads` would also hold it to the schema, which Colab's files often break.
            notebook = library.convert(library.reader.reads(text), 4)
        return [
            (number, cell.cell_type, "".join(cell.get("source", "")))
            for number, cell in enumerate(notebook.cells, 1)
        ]
    except Exception as error:  # nbformat raises whatever a missing or odd key leads to.
        problem = "Your notebook is damaged: it does not hold cells in Jupyter's format."
        raise Refusal(f"{problem} {_SAVE_AGAIN}") from error


def _without_outputs(data: bytes) -> str:
    """Outputs are most of a notebook, and are dropped before nbformat makes objects of them."""
    objects = 0

    def slim(node: dict[str, Any]) -> dict[str, Any]:
        nonlocal objects
        objects += 1
        if objects > _MAX_OBJECTS:
            raise Refusal(f"Your notebook has too many cells and outputs to read. {_CLEAR}")
        if "cell_type" in node:
            return node | {"outputs": [], "attachments": {}, "metadata": {}}
        return node | {"metadata": {}} if "nbformat" in node else node

    try:
        text = json.dumps(json.loads(data, object_hook=slim, strict=False))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"Your notebook is damaged: {_damage(data, error)}. {_SAVE_AGAIN}") from error
    if len(text) > _MAX_BYTES_WITHOUT_OUTPUTS:
        raise Refusal(
            f"Your notebook's cells hold more than {_MAX_BYTES_WITHOUT_OUTPUTS // MEGABYTE} MB. "
            "Remove any pictures or data that you pasted into them."
        )
    return text


def _damage(data: bytes, error: Exception) -> str:
    if b"\n<<<<<<< " in data:
        return "it has the marks of an unresolved Git merge"
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
        return "it is another kind of file with a name that ends in .ipynb"
    where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
    return f"its JSON is cut short or broken{where}"
