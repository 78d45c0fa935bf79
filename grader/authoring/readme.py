"""The README of a handout."""

from grader.assignment.cases import Cases
from grader.assignment.config import MazeTable
from grader.assignment.loading import Assignment
from grader.course.sheet import format_number

_TEXT = """\
# {title}

Read [task.md](task.md), write your code in `{entry}`, and hand that in, together with any modules
of your own that it imports.

## Set up

You need Python 3.11 or later. In this folder:

    python -m venv .venv
    source .venv/bin/activate        # on Windows: .venv\\Scripts\\activate
    pip install -r requirements.txt

## Check your work

    grader check . .
    grader check . . --out report    # also writes report/feedback.html, with pictures
    pytest                           # the same cases, as tests

These run the public cases as grading will. GitHub and GitLab run them whenever you push.

| Case | Points | To run it alone, add |
|---|---|---|
{cases}

A practice case is a public one of the same kind as a hidden one.

## Run your own script

    grader run {entry}

This is `python {entry}` with the course's packages importable, and with no limits. Put your own
trial runs under `if __name__ == "__main__":`, which grading skips. For an editor or a debugger, add
the folder that `grader run --path` prints to `PYTHONPATH`.
"""

_ENVIRONMENT = """
The world of a public or practice case is also a Gymnasium environment:

```python
if __name__ == "__main__":
    from grader.authoring.local import environment

    env = environment("{name}")
    state, info = env.reset(seed=0)
    state, reward, terminated, truncated, info = env.step(env.action_space.sample())
```
"""


def readme(assignment: Assignment) -> str:
    config, interface, cases = assignment.config, assignment.parts[0].interface, Cases(assignment)
    rows = "\n".join(
        _row(table, part.name, cases) for part in assignment.parts for table in part.mazes
    )
    text = _TEXT.format(title=config.title, entry=interface.file, cases=rows)
    worlds = [case.name for case in cases.public() if case.source]
    if worlds and interface.convention != "exit":  # The KUI packages have their own environments.
        text += _ENVIRONMENT.format(name=worlds[0])
    return text


def _row(table: MazeTable, part: str | None, cases: Cases) -> str:
    runnable = cases.practice(table.name, part) if table.hidden else table
    option = f'`--case "{runnable.name}"`' if runnable and not table.void else ""
    return f"| {table.name}{' (hidden)' * table.hidden} | {format_number(table.worth)} | {option} |"
