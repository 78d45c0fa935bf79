import pytest
from harness import CLASSIC, small_assignment, write

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.cases.case import Case
from grader.core.records import Failure, Record
from grader.core.settings import Settings
from grader.grading import scoring
from grader.grading.task import grader_error

CRASH = Record(failure=Failure(status="error", reason="It raised."), steps=5)


@pytest.fixture
def scored(tmp_path):
    assignment = load(str(small_assignment(tmp_path)))
    hidden = Cases(assignment, b"secret").all()[1]
    return lambda *records: scoring.score_case(assignment, hidden, records).result


def run(quality):
    return Record(quality=quality, steps=5)


def test_the_better_attempt_counts(scored):
    assert (scored(run(0.8), run(0.75)).attempt, scored(run(0.8), run(0.75)).points) == (1, 0.5)
    assert scored(run(0.8), CRASH).status == "partial"
    assert (scored(CRASH, run(-2)).status, scored(CRASH, run(0.95)).points) == ("failed", 1)


def test_an_attempt_that_the_host_spoilt_leaves_no_points(scored):
    result = scored(run(0.8), grader_error("no disk"))
    assert (result.status, result.points) == ("grader_error", None)


def test_only_a_quality_next_to_a_threshold_is_marked(scored):
    marked = [scored(run(quality)).near_threshold for quality in (0.899, 0.902, 0.701, 0.8, 1)]
    assert marked == [True, True, True, False, False]


def test_the_courses_table_applies_to_the_mean_over_the_mazes_with_points(tmp_path):
    text = 'title = "T"\ninterface = "kui-mdp"\nscoring.rule = "matching-actions"\n'
    assignment = load(
        str(write(tmp_path, {"assignment.toml": f'{text}[[maze]]\nname = "m"{CLASSIC}'}))
    )
    cases = [Case("m", True, points, None, "exit", Settings(), b"") for points in (0, 1, 1)]
    shares = ((0.0, 0.0), (1.0, 1.0), (0.92, 0.5))  # The means are 0.96 and 0.75.
    records = [
        [Record(measures=dict(zip(assignment.parts[0].weights, one, strict=True)))]
        for one in shares
    ]
    points = [one.result.points for one in scoring.score_cases(assignment, cases, records)]
    assert points == [0, 0.6, 0.6]
