import pytest
from harness import grader

from grader.assignment.loading import shipped_names


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_assignment_is_fair(name):
    assert "alse-failure" in grader("validate", name, "--seeds", 1, "--jobs", 1).stdout
