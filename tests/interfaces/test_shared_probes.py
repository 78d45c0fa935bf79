"""Through an adapter, probes seem to have the case's size. Cases of other sizes may share them."""

import pytest
from edits import solution
from harness import write

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.grading import task
from grader.intake.files import Files
from grader.sandbox.trial import Trial

ASSIGNMENT = """
title = "Two sizes"
[[part]]
name = "control"
file = "agent.py"
algorithm = "q-learning"
parameters = { episodes = 60, alpha = 0.2, gamma = 0.9, epsilon = 0.3, max_steps = 50 }
[[maze]]
name = "small"
layout = "...G\\n.#.D\\nS..."
[[maze]]
name = "larger"
layout = "....G\\n.#..D\\nS...."
"""
ADAPTER = """
def control(student, env, episodes, alpha, gamma, epsilon):
    return student.learn(env, episodes, alpha, gamma, epsilon)
"""
WRONG_AT_A_SIZE = """
right = learn

def learn(env, episodes, alpha, gamma, epsilon):
    return right(env, episodes, alpha, 1.0 if env.observation_space.n {} 12 else gamma, epsilon)
"""


@pytest.fixture
def graded(tmp_path, monkeypatch):
    """The codes of each case's findings, and how many runs were made for the second case."""
    assignment = load(str(write(tmp_path, {"assignment.toml": ASSIGNMENT, "adapter.py": ADAPTER})))
    small, larger = Cases(assignment).all()
    runs, run = [], Trial.run
    monkeypatch.setattr(Trial, "run", lambda *given: runs.append(given) or run(*given))

    def graded(more):
        files = Files("agent.py", {"agent.py": (solution("q-learning") + more).encode()})
        first = task.run(task.Task(assignment, small, files, 0))
        runs.clear()
        second = task.run(task.Task(assignment, larger, files, 0, earlier=first))
        assert not (first.failure or second.failure)
        return [[one.code for one in record.findings] for record in (first, second)], len(runs)

    return graded


def test_right_work_is_probed_once(graded):
    assert graded("") == ([[], []], 1)


def test_a_fault_at_one_size_is_found_there_and_costs_nothing_elsewhere(graded):
    assert graded(WRONG_AT_A_SIZE.format(">"))[0] == [[], ["no-discount"]]
    assert graded(WRONG_AT_A_SIZE.format("<="))[0] == [["no-discount"], []]
