"""The README of a handout."""

from grader.assignment import materials
from grader.assignment.cases import Cases, practice_tables
from grader.assignment.config import MazeTable
from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.core.phrases import format_number, joined
from grader.core.results import case_label

_TEXT = """\
# {title}

Read [task.md](task.md), and write your code in {entries}.
Hand that in, together with any modules of your own that it imports.

## Set up

You need Python 3.11 or later. In this folder, run:

    python -m venv .venv
    source .venv/bin/activate        # on Windows: .venv\\Scripts\\activate
    pip install -r requirements.txt

## Check your work

    grader check . .
    grader check . . --open          # also opens a page with pictures in your browser
    pytest                           # runs the same cases as tests

Your grade comes from the cases that have points in the table below. You cannot run the hidden ones,
so `check` first runs the public cases, and then practice cases that are like the hidden ones. If
they all pass, you are likely to get full marks. If one does not, `check` tells you what went wrong.
GitHub and GitLab run the same check whenever you push this folder to them.

| Case | Points | To run only this case or its practice case, add |
|---|---|---|
{cases}
"""

_PARTS = """
Each part is graded on its own, so a part that you have not done costs only its own points. To check
one part, run:

    grader check . . --part {name}
"""

_NOTEBOOK = """
To check your work without leaving the notebook, run this in a cell:

```python
from grader.notebook import check

check()
```
"""

_SCRIPT = """
## Run your own script

    grader run {entry}

This works like `python {entry}`, but it also lets you import the course's packages. Put your own
experiments under `if __name__ == "__main__":`, because grading skips that code. To use an editor or
a debugger, add the folder that `grader run --path` prints to `PYTHONPATH`.
"""

_ENVIRONMENT = """
You can use the world of a public or practice case as a Gymnasium environment:

```python
if __name__ == "__main__":
    from grader.authoring.local import environment

    env = environment("{name}")
    state, info = env.reset(seed=0)
    state, reward, terminated, truncated, info = env.step(env.action_space.sample())
```
"""


def readme(assignment: Assignment) -> str:
    entries = [_as_handed_out(assignment, entry) for entry in assignment.entries]
    scripts = [entry for entry in entries if entry.endswith(".py")]
    practice = practice_tables(assignment)
    rows = (_row(part, table, practice) for part in assignment.parts for table in part.mazes)
    listed = joined([f"`{entry}`" for entry in entries], len(entries))
    text = _TEXT.format(title=assignment.config.title, entries=listed, cases="\n".join(rows))
    if len(assignment.parts) > 1:
        text += _PARTS.format(name=assignment.parts[0].name)
    if scripts != entries:
        text += _NOTEBOOK
    if scripts:
        text += _SCRIPT.format(entry=scripts[0])
    # The KUI packages have their own environments.
    worlds = [c for c in Cases(assignment).public() if c.source and c.convention != "exit"]
    return text + (_ENVIRONMENT.format(name=worlds[0].label) if worlds else "")


def _as_handed_out(assignment: Assignment, entry: str) -> str:
    notebook = entry.removesuffix(".py") + ".ipynb"
    return notebook if materials.find(assignment, f"{materials.STARTER}/{notebook}") else entry


def _row(part: Part, table: MazeTable, practice: dict[str, MazeTable]) -> str:
    runnable = practice.get(table.name) if table.hidden else table
    option = ""
    if runnable and not table.void:
        option = f'`--case "{case_label(part.name, runnable.name)}"`'
    name = case_label(part.name, table.name) + " (hidden)" * table.hidden
    return f"| {name} | {format_number(round(part.points(table), 2))} | {option} |"
