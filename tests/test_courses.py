"""Each course's homework, graded in the sandbox. benchmarks/courses.py also searches for fixes."""

import pytest
from course_examples import COURSES, FOLDER, assert_as_labelled
from harness import SECRET
from pretend import command, keep_the_sandbox, limit_searches


@pytest.mark.parametrize("course", COURSES)
def test_only_the_faulty_parts_lose_points_and_their_cause_is_named(course, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", SECRET)
    limit_searches(monkeypatch, 0)
    keep_the_sandbox(monkeypatch)
    folder = FOLDER / course
    command("grade", folder, folder / "hand-ins", "--out", tmp_path, confined=True)
    assert_as_labelled(course, tmp_path)
