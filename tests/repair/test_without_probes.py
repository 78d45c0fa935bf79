"""The search in assignments that have no probes, where a shorter run of the case stands in."""

import pytest
from edits import solution
from harness import SECRET, write

from grader.assignment import materials
from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.batch.single import OnDisk
from grader.grading.inline import Inline
from grader.grading.schedule import KeptInMemory, Scheduler
from grader.repair import judge


def checked(folder, name, change):
    assignment = load(name)
    files = write(folder, {"agent.py": solution(name, change)})
    public = [case for case in Cases(assignment, SECRET.encode()).all() if not case.hidden]
    scheduler = Scheduler(
        assignment, public, Inline(assignment), KeptInMemory(), must_confine=False
    )
    (examined,) = scheduler.examine([OnDisk(files, materials.expected(assignment))])
    return examined.result


@pytest.mark.parametrize(
    ("name", "right", "wrong", "line"),
    [
        ("forager", "best = max(", "best = min(", 32),
        ("model-based", "gamma * values", "0.9 * values", 29),
    ],
)
def test_a_slip_gets_its_line_and_a_fix(tmp_path, name, right, wrong, line):
    result = checked(tmp_path, name, (right, wrong))
    assert {one.line for finding in result.cases[0].findings for one in finding.lines} == {line}
    assert right in next(one for one in result.fix.splitlines()[2:] if one[0] == "+")


def test_no_line_is_guessed(tmp_path, monkeypatch):
    monkeypatch.setattr(judge, "MAX_CANDIDATES", 1)
    result = checked(tmp_path, "model-based", ("gamma * values", "0.9 * values"))
    assert [(one.code, one.lines) for one in result.cases[0].findings] == [("wrong-gamma", ())]
