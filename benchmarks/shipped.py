"""Every shipped assignment at full size: all examples on all cases, each bug searched for a fix.

    pytest benchmarks/shipped.py [-k NAME]

tests/test_shipped.py makes the same assertions on fewer cases, searches and seeds.
"""

import pytest
from harness import grader
from shipped_examples import assert_as_expected, expectations

from grader.assignment.loading import SHIPPED, shipped_names

pytestmark = pytest.mark.parametrize("name", shipped_names())


def test_each_example_gets_what_it_should(tmp_path, name):
    grader("grade", name, SHIPPED / name / "examples", "--out", tmp_path)
    assert_as_expected(name, tmp_path, expectations(name))


def test_it_is_fair(name):
    assert "The assignment is fair." in grader("validate", name).stdout
