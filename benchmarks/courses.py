"""Each course's homework through the real command, with each bug searched for a fix.

    pytest benchmarks/courses.py [-k NAME]

tests/test_courses.py makes the same assertions without the searches.
"""

import pytest
from course_examples import COURSES, FOLDER, assert_as_labelled
from harness import grader


@pytest.mark.parametrize("course", COURSES)
def test_only_the_faulty_parts_lose_points_and_their_cause_is_named(course, tmp_path):
    grader("grade", FOLDER / course, FOLDER / course / "hand-ins", "--out", tmp_path)
    assert_as_labelled(course, tmp_path)
