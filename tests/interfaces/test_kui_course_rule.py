"""kui-rl under the KUI course's own rule: 80% of the optimal return."""

from dataclasses import replace

import harness
import pytest
from edits import written

from grader.assignment.loading import SHIPPED
from grader.core.errors import UsageError
from grader.core.records import Record
from grader.grading import scoring
from grader.grading.task import Task
from grader.intake.expected import Expected
from grader.intake.submission import read_submission

EXAMPLES = SHIPPED / "kui-rl" / "examples"
EIGHTY = 'scoring.rule = "eighty-percent"\n'
CLASSIC = f'[[maze]]\nname = "m"\nhidden = true\n{harness.CLASSIC}'


@pytest.mark.parametrize(("value", "credit"), [(0.7, 1), (0.56, 1), (0.559, 0), (-1.0, 0)])
def test_the_course_rule_asks_for_eighty_percent_of_the_optimal_return(tmp_path, value, credit):
    assignment, (case,) = written(tmp_path, "kui-rl", EIGHTY + CLASSIC)
    record = Record(quality=0.8, measures={"return": value, "optimal_return": 0.7})
    assert scoring.credits(assignment, case, record) == {"quality": credit}


def test_switching_the_rule_reruns_nothing(tmp_path):
    files = read_submission(EXAMPLES / "textbook", Expected(("rl_agent.py",)))
    assignment, (case,) = written(tmp_path / "a", "kui-rl", CLASSIC)
    other, (other_case,) = written(tmp_path / "b", "kui-rl", EIGHTY + CLASSIC)
    task = Task(assignment, case, files, 0)
    assert task.key == replace(task, assignment=other, case=other_case).key


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{EIGHTY}{CLASSIC}rewards.step = -0.2", r"optimal return is -0\.\d\d"),
        (f"{EIGHTY}{CLASSIC}rewards.step = -0.13", r"optimal return is 0\.\d\d"),
        (f'{EIGHTY}[[maze]]\nname = "m"\nlayout = "S..G"', "always chooses right would earn"),
        (f'scoring.rule = "matching-actions"\n{CLASSIC}', r"scoring\.rule: .* eighty-percent"),
    ],
)
def test_a_meaningless_rule_is_refused(tmp_path, text, words):
    with pytest.raises(UsageError, match=words):
        written(tmp_path, "kui-rl", text)
