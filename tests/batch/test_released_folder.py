"""A course that version 0.1.0 graded twice, with a roster, a team, times and adjustments."""

import json
import zipfile
from pathlib import Path

import pytest
from agents import learner
from harness import SECRET, results, write_class
from pretend import Course, command, no_sandbox

from grader.core.records import Record

ARCHIVE = Path(__file__).parents[1] / "fixtures" / "graded-by-0.1.0.zip"
SCORES = {"a": 2, "b": 1, "c": 0.6, "d": 0.5, "e": 1, "h": 0, "i": 0}
SCORES = {f"student-{letter}": score for letter, score in SCORES.items()}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", SECRET)
    course = Course(tmp_path)
    course.out = tmp_path / "results"
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(tmp_path)
    return course


def test_it_is_explained_and_exported_as_it_stands(course):
    store = (course.out / "runs.sqlite").read_bytes()
    shown = command("explain", course.out, "Student F", "--no-rerun")
    for part in ("student-a: 2 of 2", "Clear code", "rl_agent.py", "D.#.", "quality 0.9"):
        assert part in shown
    assert "from 1 to 2: manual points changed" in shown
    assert "an earlier version of the grader made this run" in shown
    assert "for 8 students" in command("export", "mail", course.out)
    assert (course.out / "runs.sqlite").read_bytes() == store
    roster = course.folder / "roster.csv"
    roster.write_text(roster.read_text().replace("b@", "bee@"))
    assert "has changed" in command("export", "mail", course.out, expect=2)


def test_a_student_is_added_and_nobody_else_changes(course):
    grades = course.rows("grades.csv")
    late = write_class(course.folder / "late", {"student-j": learner()})
    course.grade(late)
    assert course.scores() == SCORES | {"student-j": 1}
    shared = ("id", "name", "score", "email", "login", "late", "manual", "override")
    now = [[row[key] for key in shared] for row in course.rows("grades.csv")]
    assert now[:-1] == [[row[key] for key in shared] for row in grades]
    assert course.causes() == {"student-j": "a new submission"}
    assert len(course.rows("all-changes.csv")) == 5 + 1
    assert len(json.loads((course.out / "results.json").read_text())["missing"]) == 1
    assert "0 runs made" in course.grade(course.folder / "class")
    assert "rerun: the same" in command("explain", course.out, "student-d")


def test_a_change_that_the_upgrade_makes_is_not_put_down_to_the_maze(course, monkeypatch):
    no_sandbox(monkeypatch)
    monkeypatch.setattr("grader.grading.task.run", lambda _: Record(quality=0.8))
    course.regrade()
    assert set(course.causes().values()) == {"graded again by another version of the grader"}
    assert results(course.out)["student-d"]["score"] == 0.5


def test_without_its_store_it_asks_for_each_sheet(course, monkeypatch):
    no_sandbox(monkeypatch)
    monkeypatch.setattr("grader.grading.task.run", lambda _: Record(quality=1))
    (course.out / "runs.sqlite").unlink()
    students, times = course.folder / "class", ("--times", course.folder / "times.csv")
    assert "--roster" in course.grade(students, *times, expect=2)
    course.grade(students, *times, "--roster", course.folder / "roster.csv")
    assert course.scores() == SCORES | {"student-h": 1}


def test_it_belongs_to_its_assignment(course):
    course.assignment = "q-learning"
    assert "another assignment" in course.grade(course.folder / "class", expect=2)
