"""Grades edited copies of a shipped assignment's `textbook` example, in this process."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from harness import write

from grader.assignment.cases import Cases
from grader.assignment.loading import SHIPPED, load
from grader.batch import single


def edited(name, edits):
    """The example's source, with each key of `edits` replaced by its value."""
    source = (SHIPPED / name / "examples" / "textbook" / "agent.py").read_text(encoding="utf-8")
    for old, new in edits.items():
        assert old in source, old
        source = source.replace(old, new)
    return source


def graded(name, case, edits, secret=b"a secret for tests"):
    """The student's view of one case, public or hidden."""
    assignment = load(name)
    (table,) = (table for table in assignment.config.maze if table.name == case)
    with tempfile.TemporaryDirectory() as folder:
        write(folder, {"agent.py": edited(name, edits)})
        cases = [Cases(assignment, secret).build(table)]
        return single.check(assignment, cases, Path(folder)).cases[0]


def codes(view):
    return [finding.code for finding in view.result.findings]


def credits(view):
    return {check.name: check.credit for check in view.result.checks}


def evidence(view):
    return dict(view.result.findings[0].evidence)


def with_parameters(folder, name, parameters):
    """The cases of an assignment that has one hidden case, with these TOML parameters."""
    text = f'title = "T"\ninterface = "{name}"\n[[maze]]\nname = "one"\nhidden = true\n'
    write(folder, {"assignment.toml": f"{text}parameters = {{ {parameters} }}\n"})
    return Cases(load(str(folder)), b"a secret for tests").all()


def assert_curves_are_finite(view):
    for figure in view.figures:
        for series in getattr(figure, "series", ()):
            json.dumps(asdict(series), allow_nan=False)
