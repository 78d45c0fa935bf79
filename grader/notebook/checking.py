"""Runs the public cases on the code that a kernel holds."""

import html
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from grader.assignment.loading import FILE, Assignment, load
from grader.batch import checking, single
from grader.core.errors import HostError, Refusal, UsageError
from grader.core.saving import save
from grader.grading import task
from grader.grading.disclosure import View
from grader.inside import cells
from grader.intake.notebook import read_cells
from grader.notebook import history
from grader.reports.console import paragraph
from grader.reports.pages import feedback_page
from grader.reports.terminal import print_check

_PAGE = (
    "<details><summary>Show the full feedback, with pictures</summary>"
    '<iframe sandbox="allow-scripts" title="Feedback" style="width: 100%; height: 48em; border: 0"'
    ' srcdoc="{}">'
    "</iframe></details>"
)


def check(*names: str, assignment: str | Path | None = None) -> None:
    """Check the cells that you have run so far, and show the feedback.

    `names` chooses parts or cases; by default all run, as in `grader check`. `assignment` is the
    handout's folder or a shipped name; by default it is the folder that the notebook is in.
    """
    try:
        shell = _shell()
        loaded = load(str(assignment or _handout()))
        view, notes = _checked(loaded, names, shell.history_manager.input_hist_raw)
    except (UsageError, HostError) as error:
        print(f"Nothing was checked. {error}", file=sys.stderr)
        return
    finally:
        task.shut_down()
    print_check(view)
    for note in notes:
        paragraph(note)
    sys.stdout.flush()
    shell.display_pub.publish({"text/html": _PAGE.format(html.escape(feedback_page(view)))})


def _shell() -> Any:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        raise UsageError("`check()` works in a notebook. Elsewhere, run `grader check . .`")
    return shell


def _handout() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / FILE).is_file():
            return folder
    raise UsageError(
        f"There is no {FILE} in {Path.cwd()} or above it. Keep your notebook in the handout's "
        'folder, or name that folder: check(assignment="path/to/handout").'
    )


def _view(session: single.Session, names: Sequence[str]) -> View:
    assignment = session.assignment
    parts = [part for part in assignment.parts if part.name in names or not names]
    named = [name for name in names if all(part.name != name for part in parts)]
    cases = checking.cases_named(assignment, named, assignment.parts)
    return checking.check(session, parts, also=cases)


def _checked(
    assignment: Assignment, names: Sequence[str], inputs: Sequence[str]
) -> tuple[View, list[str]]:
    task.warm_up(assignment)
    files = {entry: _on_disk(entry) for entry in assignment.entries}
    contents = dict(_imported()) | {
        path.as_posix(): path.read_bytes() for path in files.values() if path
    }
    notes: list[str] = []
    if entry := _entry_in_kernel(files, inputs):
        contents.pop(Path(entry).with_suffix(".ipynb").as_posix(), None)
        current, notes = _current_cells(Path(entry).with_suffix(".ipynb"), inputs)
        contents[entry] = cells.join(current).encode(errors="replace")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "notebook")
        for name, data in contents.items():
            save(folder / name, data)
        return _view(single.Session(assignment, folder), names), notes


def _on_disk(entry: str) -> Path | None:
    return next(filter(Path.is_file, (Path(entry), Path(entry).with_suffix(".ipynb"))), None)


def _imported() -> Iterator[tuple[str, bytes]]:
    """The student's own modules that the kernel has imported, as they are now on disk."""
    for name, module in list(sys.modules.items()):
        stem = name.replace(".", "/")
        if name.partition(".")[0] in ("grader", "reference", "assignments"):
            continue
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            if getattr(module, "__dict__", {}).get("__file__") == str(Path.cwd() / path):
                yield path, Path(path).read_bytes() if Path(path).is_file() else b""


def _entry_in_kernel(files: dict[str, Path | None], inputs: Sequence[str]) -> str | None:
    """The file that this notebook stands for. It may also only import the one that is graded."""
    defined = history.definitions("\n".join(inputs))

    def likeness(entry: str) -> float:
        if (path := files[entry]) is None:
            return 0.5
        if path.suffix == ".py":
            return len(defined & history.definitions(path.read_text("utf-8", "replace")))
        return len(defined & history.definitions("\n".join(_saved(path).values()))) + 0.25

    return max(filter(likeness, files), key=likeness, default=None)


def _current_cells(
    notebook: Path, inputs: Sequence[str]
) -> tuple[list[tuple[int, str]], list[str]]:
    """The cells to check, and what the student should know about them."""
    if not (saved := _saved(notebook)):
        return history.as_run(inputs), ["Here, cell 7 means the one that is marked [7]."]
    current = history.as_saved(inputs, saved)
    ran = {source.strip() for _, source in current if history.definitions(source)}
    if ran <= {source.strip() for source in saved.values()}:
        return current, []
    return current, [f"The code that you ran differs from {notebook}. Save before you hand it in."]


def _saved(notebook: Path) -> dict[int, str]:
    """The source of each code cell; nothing if the notebook is absent or cannot be read."""
    try:
        found = read_cells(notebook.read_bytes())
    except (OSError, Refusal):
        return {}
    return {number: source for number, kind, source in found if kind == "code"}
