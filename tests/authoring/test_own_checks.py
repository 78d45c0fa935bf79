import sqlite3

import pytest
from harness import KUI_SOLUTION, codes, grader, results, small_assignment, write, write_class

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.authoring.copies import public_copy
from grader.core.errors import UsageError
from grader.core.records import Failure, Record
from grader.grading import scoring

TABLE = '[[check]]\nname = "frugal"\nweight = 0.25\nmessage = "It takes too many steps."'


def with_check(folder, body):
    source = f"def frugal(case, record):\n    {body}\n"
    return write(small_assignment(folder, tables=TABLE), {"checks.py": source})


def scored(folder, record):
    assignment = load(str(folder))
    return scoring.score_case(assignment, Cases(assignment).named("classic"), [record]).result


def runs_in(out):
    with sqlite3.connect(out / "runs.sqlite") as database:
        rows = database.execute("SELECT * FROM records ORDER BY key").fetchall()
    database.close()
    return rows


def test_it_scores_tells_the_student_and_reruns_nothing_when_changed(tmp_path):
    course, out = with_check(tmp_path / "course", "return True"), tmp_path / "out"
    students = write_class(tmp_path / "class", {"a": KUI_SOLUTION, "b": "broken("})
    command = ["grade", course, students, "--out", out, "--jobs", 1]
    grader(*command)
    assert results(out)["a"]["score"] == 1
    before = runs_in(out)

    with_check(course, "return record.steps < 10, f'seen-on-{case.name}'")
    grader(*command)
    assert runs_in(out) == before
    assert (results(out)["a"]["score"], results(out)["b"]["score"]) == (0.8, 0)
    assert codes(results(out)["a"]["cases"]["mirror"]) == ["check-frugal"]
    page = (out / "feedback" / "a.html").read_text(encoding="utf-8")
    assert "It takes too many steps." in page
    assert "seen-on-classic" in page and "seen-on-mirror" not in page

    with_check(course, "return 1 / 0")
    assert "checks.py:2" in grader(*command, expect=2).stderr
    assert results(out)["a"]["score"] == 0.8


@pytest.mark.parametrize("body", ["pass", "return 2", "return float('nan')", "raise SystemExit"])
def test_a_bad_answer_blames_the_file(tmp_path, body):
    with pytest.raises(UsageError, match=r"checks\.py.*frugal"):
        scored(with_check(tmp_path, body), Record(quality=1))


@pytest.mark.parametrize("source", [None, "def frugal(:", "def other(case, record): ..."])
def test_a_check_that_cannot_load_stops_before_any_run(tmp_path, source):
    write(small_assignment(tmp_path, tables=TABLE), {"checks.py": source} if source else {})
    with pytest.raises(UsageError, match=r"checks\.py"):
        load(str(tmp_path))


def test_a_failed_run_is_not_judged(tmp_path):
    crashed = Record(failure=Failure(status="error", reason="It crashed."))
    result = scored(with_check(tmp_path, "return 1 / 0"), crashed)
    assert [check.credit for check in result.checks] == [0, 0]


def test_it_goes_into_the_handout(tmp_path):
    course = with_check(tmp_path / "course", "return 0.5")
    copy = write(tmp_path / "copy", public_copy(load(str(course))))
    assert [check.credit for check in scored(copy, Record(quality=1)).checks] == [1, 0.5]
