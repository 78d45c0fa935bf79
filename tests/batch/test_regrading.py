"""What a regrade runs again, what it keeps, and what it refuses."""

import contextlib
import re
import sqlite3

import pytest
from harness import results, write, write_class
from pretend import Course, command, no_sandbox, work

OVERRIDE = ("student,override,comment", "poor,0.5,Shown in person")


@pytest.fixture
def course(tmp_path, monkeypatch):
    no_sandbox(monkeypatch)
    course = Course(tmp_path)
    course.students = course.hand_in("class", {"good": 1, "fair": 0.8, "poor": 0})
    course.grade(course.students)
    return course


def runs(said):
    return int(re.search(r"(\d+) runs? made", said)[1])


def changes(course):
    rows = course.rows("changes.csv")
    return {row["id"]: (row["old_score"], row["new_score"], row["cause"]) for row in rows}


def stored(course, statement):
    with contextlib.closing(sqlite3.connect(course.out / "runs.sqlite")) as store:
        return store.execute(statement).fetchone()


def test_points_and_thresholds_rerun_nothing(course):
    course.edit("hidden = true", "hidden = true\npoints = 3")
    course.edit("[limits]", "[scoring]\nfull_at = 0.85\nnone_at = 0.6\n[limits]")
    assert runs(course.grade(course.students)) == 0
    assert changes(course)["good"] == ("1", "3", "points, weights or thresholds changed")


def test_a_late_student_is_added_and_a_leaver_removed(course):
    said = course.grade(course.hand_in("late", {"tardy": 1}))
    assert runs(said) == 2
    assert "kept in the class" not in said
    assert changes(course) == {"tardy": ("", "1", "a new submission")}
    command("remove", course.out, "good")
    assert changes(course) == {"good": ("1", "", "removed from the class")}
    pages = sorted(page.stem for page in (course.out / "feedback").iterdir())
    assert pages == ["fair", "poor", "tardy"]


def test_a_void_maze_gives_everyone_its_points(course):
    course.edit("hidden = true", "hidden = true\nvoid = true")
    assert runs(course.regrade()) == 0
    assert set(course.scores().values()) == {1}
    assert results(course.out)["fair"]["cases"]["mirror"]["status"] == "skipped"
    assert changes(course)["poor"] == ("0", "1", "mirror was voided")
    assert "No score changed" in course.regrade()
    assert changes(course)["poor"] == ("0", "1", "mirror was voided")
    assert "poor,0,1,mirror was voided" in (course.out / "all-changes.csv").read_text()


def test_never_lower_holds_until_it_is_lifted_even_for_a_student_who_was_away(course):
    command("remove", course.out, "good", "--never-lower")
    course.grade(course.hand_in("class", {"good": 0}))
    assert course.scores()["good"] == 1
    course.edit("hidden = true", "hidden = true\npoints = 0.5")
    course.regrade()
    assert course.scores()["good"] == 0.5
    course.regrade("--allow-lower")
    assert course.scores()["good"] == 0


def test_never_lower_does_not_keep_an_override_that_is_taken_back(course):
    course.sheet("out/adjustments.csv", OVERRIDE[0], "good,20,A slip")
    assert "has changed" in command("export", "junit", course.out, expect=2)
    assert "Above the maximum (1): good" in course.regrade("--never-lower")
    course.sheet("out/adjustments.csv", OVERRIDE[0])
    assert "Their override no longer applies (1): good" in course.regrade()
    assert course.scores()["good"] == 1


def test_a_second_adjustments_sheet_is_never_ignored(course):
    course.sheet("out/adjustments.csv", *OVERRIDE)
    second = course.sheet("sheet.csv", *OVERRIDE)
    assert "as well as" in course.regrade("--adjustments", second, expect=2)


def test_adjustments_rerun_nothing_and_outlast_their_option(course):
    assert runs(course.regrade("--adjustments", course.sheet("sheet.csv", *OVERRIDE))) == 0
    assert changes(course) == {"poor": ("0", "0.5", "an override changed")}
    course.grade(course.students)
    assert course.scores()["poor"] == 0.5
    assert "Shown in person" in (course.out / "feedback/poor.html").read_text(encoding="utf-8")


def test_no_output_goes_over_other_work(course, tmp_path):
    mine = write(tmp_path / "mine", {"grades.csv": "mine"})
    for out in (mine, course.students):
        said = command("grade", course.assignment, course.students, "--out", out, expect=2)
        assert "of its own" in said
    command("check", course.assignment, course.students / "good", "--out", course.out, expect=2)
    assert (mine / "grades.csv").read_text() == "mine"
    assert len(course.scores()) == 3


def test_a_missing_or_different_secret_is_refused(course, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", "another")
    assert "fingerprint" in course.regrade(expect=2)
    monkeypatch.delenv("GRADER_SECRET")
    assert "fingerprint" in course.regrade(expect=2)


def test_without_a_secret_one_is_made_and_kept(course, tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_SECRET")
    course.edit('layout = """\nG...\nD.#.\n...S\n"""', "generate = { height = 5, width = 5 }")
    refused, layouts = write_class(tmp_path / "one", {"empty": ""}, "report.pdf"), set()
    for course.out in (tmp_path / "first", tmp_path / "second"):
        course.grade(refused)
        assert (course.out / ".grader-secret").stat().st_mode & 0o077 == 0
        layouts.add(stored(course, "SELECT layout FROM mazes"))
    secret = (course.out / ".grader-secret").read_bytes()
    course.regrade()
    assert (course.out / ".grader-secret").read_bytes() == secret
    assert stored(course, "SELECT count(*) FROM mazes") == (1,)
    assert len(layouts) == 2


def test_a_store_of_a_later_format_is_left_alone(course):
    stored(course, "PRAGMA user_version = 99")
    assert "newer" in course.regrade(expect=2)
    assert stored(course, "PRAGMA user_version") == (99,)


def test_an_output_folder_among_the_submissions_is_no_student(course):
    course.out = course.students / "results"
    course.grade(course.students)
    (course.out / "results.json").unlink()  # As if it had been killed before the end.
    course.grade(course.students)
    assert course.scores() == {"good": 1, "fair": 0.5, "poor": 0}


def test_files_that_cannot_be_graded_are_flagged(course):
    write(course.students, {"gil.rar": "Rar!", "hal/report.pdf": "", "ivy.py": work(0)})
    said = course.grade(course.students)
    assert "The files could not be graded (2): gil and hal" in said
    assert "2 students: The files could not be graded." in said
    assert "No file could be graded" in command("explain", course.out, "gil")


def test_a_refusal_in_other_words_is_no_new_hand_in(course):
    course.grade(write(course.students, {"gil.rar": "Rar!"}))
    command("remove", course.out, "gil")
    ledger = course.out / "ledger.json"
    assert "Cannot open" in ledger.read_text()
    ledger.write_text(ledger.read_text().replace("Cannot open", "Could not open"))
    assert "you removed them" in course.grade(course.students)
    assert "gil" not in course.scores()
