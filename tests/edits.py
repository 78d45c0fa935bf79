"""Edits submissions and grades them on one case, in this process and the real sandbox."""

import functools
import json
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

from harness import SECRET, write

from grader.assignment.cases import Cases
from grader.assignment.loading import SHIPPED, load
from grader.batch import single
from grader.grading import disclosure, task
from grader.intake.expected import Expected
from grader.intake.submission import read_submission


def edited(source, *changes, once=False):
    """The source with each (old, new) applied. Every `old` must be there, or be there `once`."""
    for old, new in changes:
        assert source.count(old) == 1 if once else old in source, old
        source = source.replace(old, new)
    return source


def solution(name, *changes):
    """A shipped solution, with each change made in exactly one place."""
    return edited(_source(name, "solution"), *changes, once=True)


def _source(name, folder):
    return (SHIPPED / name / folder / "agent.py").read_text(encoding="utf-8")


@functools.cache
def built(name, case, secret=SECRET):
    """The assignment of this name or folder, and its case of this name."""
    assignment = load(str(name))
    (table,) = (table for table in assignment.config.maze if table.name == case)
    return assignment, Cases(assignment, secret.encode()).build(table)


def _assignment(folder, interface, text):
    toml = f'title = "Test"\ninterface = "{interface}"\n{text}'
    return write(folder, {"assignment.toml": toml})


def one_case(folder, interface, table, points=1):
    """The folder of an assignment whose only case, `only`, is public."""
    text = f'[[maze]]\nname = "only"\npoints = {points}\n{table}'
    return _assignment(folder / "assignment", interface, text)


def written(folder, interface, text):
    """An assignment with this text after its first two lines, and its cases."""
    assignment = load(str(_assignment(folder, interface, text)))
    return assignment, Cases(assignment, SECRET.encode()).all()


def with_parameters(folder, interface, parameters):
    """Like `written`, for one hidden case with these TOML parameters."""
    text = f'[[maze]]\nname = "one"\nhidden = true\nparameters = {{ {parameters} }}\n'
    return written(folder, interface, text)


def run(assignment, case, submission):
    """The first attempt's record. `submission` is a path or source text."""
    entry = assignment.entries[0]
    with tempfile.TemporaryDirectory() as folder:
        if not isinstance(submission, Path):
            submission = write(folder, {entry: submission})
        return task.run(
            task.Task(assignment, case, read_submission(submission, Expected((entry,))), 0, False)
        )


@functools.cache
def graded(name, case, source, secret=SECRET):
    """The student's view of one case, as if the case were public, with no search for a fix."""
    assignment, case = built(name, case, secret)
    case = replace(case, hidden=False)
    with tempfile.TemporaryDirectory() as folder:
        done = single.Session(assignment, write(folder, {"agent.py": source})).examine([case])
    return disclosure.for_student(assignment, done.result, done.cases, done.files).cases[0]


def graded_textbook(name, case, changes, secret=SECRET):
    """Grades the `textbook` example, with each key of `changes` replaced by its value."""
    source = edited(_source(name, "examples/textbook"), *changes.items())
    return graded(name, case, source, secret)


def codes(outcome):
    """Of a view, a result or a record."""
    return [finding.code for finding in getattr(outcome, "result", outcome).findings]


def credits(outcome):
    """Of a view or a result."""
    return {check.name: check.credit for check in getattr(outcome, "result", outcome).checks}


def worked(working):
    """The value of a worked step's arithmetic."""
    return eval(working, {"__builtins__": {}})


def step(view):
    return view.result.findings[0].step


def evidence(view):
    return dict(view.result.findings[0].evidence)


def assert_curves_are_finite(view):
    for figure in view.figures:
        for series in getattr(figure, "series", ()):
            json.dumps(asdict(series), allow_nan=False)
