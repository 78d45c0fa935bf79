"""What `validate` claims of each shipped assignment, apart from its examples.

test_shipped.py grades those, and benchmarks/shipped.py runs the whole command on every case.
"""

import pytest
from harness import SECRET
from shipped_examples import shortened

from grader.assignment.loading import load, shipped_names
from grader.authoring import preview
from grader.authoring.validation import CLAIMS, Validation, open_cases
from grader.grading.inline import Inline


class WithoutExamples(Validation):
    def _textbook(self):
        return None


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_assignment_is_fair(tmp_path, monkeypatch, name):
    monkeypatch.setenv("GRADER_SECRET", SECRET)
    assignment = load(str(shortened(name, tmp_path / name)))
    with Inline(assignment) as executor:
        cases, _ = open_cases(assignment)
        preview.print_cases(assignment, cases, False)
        validation = WithoutExamples(assignment, cases, executor, seeds=1)
        verdicts = {one: CLAIMS[one](validation) for one in ("solution", "starter", "limits")}
    assert all(verdict.holds for verdict in verdicts.values()), verdicts
    assert "alse-failure" in verdicts["solution"].lines[0]
