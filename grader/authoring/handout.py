"""The students' folder. It is built from a list of what may go in, never by leaving things out."""

from collections.abc import Iterator, Mapping

from grader.assignment import materials, own_worlds, secret
from grader.assignment.cases import Cases, practice_tables
from grader.assignment.loading import FILE, Assignment
from grader.assignment.materials import SOLUTION, STARTER, TASK
from grader.assignment.reading import read_tree
from grader.authoring import install
from grader.authoring.copies import public_copy, with_local_commands
from grader.authoring.readme import readme
from grader.authoring.scripts import workflows
from grader.batch import checking
from grader.core.errors import UsageError
from grader.core.phrases import listed

_IGNORED = b"__pycache__/\n.venv/\nreport/\n"


def handout_files(assignment: Assignment, address: str | None) -> dict[str, bytes]:
    ours = {
        **public_copy(assignment),
        TASK: with_local_commands(materials.require(assignment, TASK).read_bytes()),
        "README.md": readme(assignment).encode(),
        checking.DRAWN: checking.drawn_ahead(assignment),
        ".gitignore": _IGNORED,
        **workflows("check"),
        **install.files(assignment.config.imports, address, "pytest"),
    }
    starter = materials.require(assignment, STARTER)
    theirs = read_tree(starter) | dict(assignment.support)  # Beside the starter, which imports it.
    if clashes := ours.keys() & theirs.keys():
        raise UsageError(f"{starter}: the handout has its own {listed(clashes)}; rename yours.")
    _refuse_answers(assignment, theirs | ours)
    return theirs | ours


def cautions(assignment: Assignment, files: Mapping[str, bytes]) -> Iterator[str]:
    """What the instructor may not expect students to get."""
    yield from materials.borrowed(assignment, TASK, STARTER)
    practice, cases = practice_tables(assignment), Cases(assignment)
    for part in assignment.parts:
        if all(table.hidden and table.name not in practice for table in part.mazes):
            which = f"The part {part.name!r}" if part.name else "It"
            yield f"{which} has no public or practice case, so students cannot check their work."
    if names := [name for name, table in practice.items() if table.world]:
        yield f"As there is no public case, students practise on the world of {listed(names)}."
    if not any(path.endswith(".whl") for path in files):
        yield (
            "Students can read everything at the --install-from address, and a copy of this "
            "project holds the shipped solutions. Give the address of a handout's wheel instead."
        )
    texts = {path: b"".join(data.split()) for path, data in files.items()}
    for table in assignment.config.maze:
        if table.hidden and not table.void and (table.layout or table.file):
            maze = cases.build(table.model_copy(update={"hidden": False})).maze
            drawn = "".join(maze.rows).encode()
            if places := [path for path, text in texts.items() if drawn in text]:
                yield f"The layout of the hidden maze {table.name!r} is also in {listed(places)}."
        if table.hidden and not table.void and (file := own_worlds.file_of(table.world or "")):
            source = b"".join((assignment.folder / file).read_bytes().split())
            if places := [path for path, text in texts.items() if source in text]:
                yield f"The file of the hidden world {table.name!r} is also {listed(places)}."


def _refuse_answers(assignment: Assignment, files: Mapping[str, bytes]) -> None:
    """A copy or a link in `starter/` would carry them out."""
    solution = materials.find(assignment, SOLUTION)
    forbidden = [
        ("the secret", secret.read(assignment.folder / secret.FILE)),
        (f"your {FILE}", (assignment.folder / FILE).read_bytes().strip()),
    ]
    stems = {entry.removesuffix(".py") for entry in assignment.entries}
    for name, data in read_tree(solution).items() if solution else ():
        if name.removesuffix(".py").removesuffix(".ipynb") in stems:
            forbidden.append(("the solution", data.strip()))
    for what, content in forbidden:
        if places := [p for p, data in files.items() if content and content in data and p != FILE]:
            raise UsageError(f"{listed(places)} would give students {what}. Nothing was written.")
