"""Grades a shipped solution with edits made to it, in this process and the real sandbox."""

import functools

from harness import SECRET, write

from grader.assignment.cases import Cases
from grader.assignment.loading import SHIPPED, load
from grader.batch import single


def solution(name, *edits):
    """Each edit is (old text, new text), and the old must occur exactly once."""
    source = (SHIPPED / name / "solution" / "agent.py").read_text(encoding="utf-8")
    for old, new in edits:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


@functools.cache
def built(name, case, secret=SECRET):
    """The assignment, and its case of this name."""
    assignment = load(str(name))
    (table,) = (table for table in assignment.config.maze if table.name == case)
    return assignment, Cases(assignment, secret.encode()).build(table)


def graded(folder, name, case, source):
    """What a student sees of one case."""
    assignment, case = built(name, case)
    path = write(folder, {"agent.py": source}) / "agent.py"
    return single.check(assignment, [case], path).cases[0]


def credits(view):
    return {check.name: check.credit for check in view.result.checks}


def codes(view):
    return [finding.code for finding in view.result.findings]


def one_case(folder, interface, table, points=1):
    """An assignment whose only case, `only`, is public."""
    head = f'title = "T"\ninterface = "{interface}"\n[[maze]]\nname = "only"\npoints = {points}'
    return write(folder / "assignment", {"assignment.toml": f"{head}\n{table}"})
