"""A small class whose records are written by hand, so that no agent has to run."""

import os
import shutil

import pytest
from harness import small_assignment

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.records import Record
from grader.core.results import Results
from grader.core.student import Student
from grader.grading import disclosure, scoring
from grader.intake.files import Files

SOURCE = b"def learn(q):\n    target = reward + best\n    q[state] = target\n    return q\n"


class Classroom:
    """`kui-rl` with the public case `classic` and the hidden case `mirror`."""

    def __init__(self, folder):
        self.assignment = load(str(small_assignment(folder)))
        self.cases = Cases(self.assignment, b"a secret for tests").all()

    def record(self, quality=1.0, **fields):
        """Of a policy that always moves down, whatever `quality` says."""
        data = {"policy": [2] * 11, "visits": [5] * 11, "curve": [[10, -1.0], [90, 0.5]]}
        return Record(quality=quality, steps=55, data=data, **fields)

    def scored(self, public, hidden, student=None, notes=()):
        pairs = zip(self.cases, (public, hidden), strict=True)
        cases = [scoring.score_case(self.assignment, case, [record]) for case, record in pairs]
        return scoring.score_submission(student or Student("student-a"), cases, "", notes), cases

    def view(self, public, hidden, staff=False, source=SOURCE, **options):
        result, cases = self.scored(public, hidden, **options)
        reader = disclosure.for_staff if staff else disclosure.for_student
        return reader(self.assignment, result, cases, Files("rl_agent.py", {"rl_agent.py": source}))

    def results(self, records, **fields):
        """`records` maps each id to its public and its hidden record."""
        submissions = [self.scored(*pair, Student(id))[0] for id, pair in records.items()]
        return Results(
            title="Small", interface="kui-rl", sandbox="none", submissions=submissions, **fields
        )


@pytest.fixture(scope="session")
def classroom(tmp_path_factory):
    return Classroom(tmp_path_factory.mktemp("private-folder"))


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    assert program, "CI needs chromium on PATH"
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
