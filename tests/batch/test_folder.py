"""What an output folder keeps from one command to the next."""

import json
import os
import shutil

import pytest
from harness import results, small_assignment, write
from pretend import DEADLINE, Course, command, no_sandbox, work

from grader.batch import publishing

ROSTER = ("login,name,email", "ann,Ann One,ann@example.edu", "bob,Bob Two,bob@example.edu")
OVERRIDE = ("student,override,comment", "bob,0.75,Shown in person")


@pytest.fixture(autouse=True)
def _quickly(monkeypatch):
    no_sandbox(monkeypatch)


@pytest.fixture
def course(tmp_path):
    """Ann has full marks, Bob an override, and Cat is missing."""
    course = Course(tmp_path)
    course.students = course.hand_in("class", {"ann": 1, "bob": 0})
    course.sheet("out/adjustments.csv", *OVERRIDE)
    roster = course.sheet("roster.csv", *ROSTER, "cat,Cat Three,cat@example.edu")
    course.grade(course.students, "--roster", roster)
    return course


def missing(course):
    return json.loads((course.out / "results.json").read_text())["missing"]


def another(course, *edits, place="second"):
    course.assignment = small_assignment(course.folder / place)
    for edit in edits:
        course.edit(*edit)


RETITLE, RESLIP = ('"Small"', '"Homework 2"'), ("[limits]", "manual_points = 1\n[limits]")
NEW_MAZES = ('"classic"', '"one"'), ('"mirror"', '"two"')


@pytest.mark.parametrize(
    ("edits", "place"),
    [([RETITLE], "second"), ([RESLIP], "second"), ([RETITLE, *NEW_MAZES], "maze")],
)
def test_a_second_assignment_is_refused(course, edits, place):
    before = course.published()
    another(course, *edits, place=place)
    assert "looks like another assignment" in course.grade(course.students, expect=2)
    assert course.published() == before
    course.grade(course.students, "--same-assignment")
    course.regrade()


@pytest.mark.parametrize(
    ("edits", "place", "old_stays"),
    [
        ([RETITLE, RESLIP], "maze", True),
        (NEW_MAZES, "maze", True),
        ([], "copy", True),
        ([RETITLE], "moved", False),
        ([RESLIP], "moved", False),
    ],
)
def test_the_same_assignment_edited_copied_or_moved_regrades(course, edits, place, old_stays):
    if not old_stays:
        shutil.rmtree(course.assignment)
        assert "--assignment" in course.regrade(expect=2)
    another(course, *edits, place=place)
    course.grade(course.students)
    assert course.scores() == {"ann": 1, "bob": 0.75}


def test_late_work_is_added_and_the_rest_is_regraded_from_its_kept_files(course):
    shutil.rmtree(course.students)
    course.edit("hidden = true", "hidden = true\npoints = 2")
    said = course.grade(course.hand_in("late", {"cat": 0.8, "dan": 0}))
    assert course.scores() == {"ann": 2, "bob": 0.75, "cat": 1, "dan": 0}
    assert "Added to the class (2): cat and dan" in said
    assert "`grader remove` (2): ann and bob" in said
    assert [row["name"] for row in course.rows("changes.csv")] == ["Ann One", "Cat Three", ""]


def test_an_entry_that_was_left_out_stays_listed_until_it_is_gone(course):
    write(course.students, {"cat.pdf": "A report"})
    course.grade(course.students)
    assert "cat.pdf" in course.grade(course.hand_in("late", {"dan": 1}))
    (course.students / "cat.pdf").unlink()
    assert "cat.pdf" not in course.grade(course.students)


def test_grading_the_download_again_does_not_undo_a_resubmission(course):
    course.grade(course.hand_in("late", {"ann": 0.8}))
    assert "--replace (1): ann" in course.grade(course.students)
    assert course.scores()["ann"] == 0.5
    course.grade(course.students, "--replace")
    assert course.scores()["ann"] == 1


def test_a_student_may_go_back_to_earlier_work(course):
    for quality, score in ((0, 0), (1, 1)):
        course.grade(course.hand_in("class", {"ann": quality}))
        assert course.scores()["ann"] == score


def test_a_canvas_student_stays_one_student(tmp_path):
    course = Course(tmp_path)
    first = {"oneann_5001_901_rl_agent.py": work(0), "twobob_5002_902_rl_agent.py": work(1)}
    course.grade(write(tmp_path / "first", first))
    renamed = {name.replace("oneann", "newann"): text for name, text in first.items()}
    course.grade(write(tmp_path / "second", renamed))
    course.grade(course.hand_in("by-mail", {"oneann-5001": 1}))
    course.grade(write(tmp_path / "third", first))
    assert course.scores() == {"oneann-5001": 1, "twobob-5002": 1}
    assert results(course.out)["oneann-5001"]["student"]["lms_id"] == "5001"


def test_a_name_that_differs_only_in_case_is_not_guessed(course):
    assert "may or may not" in course.grade(course.hand_in("late", {"Ann": 0}), expect=2)


def test_removal_lasts_until_it_is_undone(course):
    command("remove", course.out, "ann@example.edu")
    assert "you removed them" in course.grade(course.students)
    assert course.scores() == {"bob": 0.75}
    assert not list(course.out.glob("*/ann.html"))
    assert "nobody" in command("remove", course.out, "bob", expect=2)
    command("remove", course.out, "Ann One", "--undo")
    assert course.scores() == {"ann": 1, "bob": 0.75}


@pytest.mark.parametrize("name", ["bob", "Bob Two", "bob@example.edu"])
@pytest.mark.parametrize("on_roster", [True, False])
def test_the_rows_of_a_removed_student_wait_for_their_return(course, name, on_roster):
    course.sheet("out/adjustments.csv", OVERRIDE[0], f"{name},0.75,Shown in person")
    course.regrade("--times", course.sheet("times.csv", "id,time", f"{name},2027-03-14 12:00"))
    course.sheet("roster.csv", *ROSTER[: 2 + on_roster])
    assert "Row 2 of the adjustments is not applied" in command("remove", course.out, "bob")
    command("export", "mail", course.out)
    assert course.scores() == {"ann": 1}
    course.sheet("roster.csv", *ROSTER)
    command("remove", course.out, "bob", "--undo")
    assert course.scores() == {"ann": 1, "bob": 0.75}


def test_moving_a_damaged_store_away_loses_nothing(course):
    course.grade(course.hand_in("late", {"dan": 1}), "--never-lower")
    (course.out / "runs.sqlite").write_bytes(b"damaged" * 1000)
    assert "Move this file away" in course.regrade(expect=3)
    (course.out / "runs.sqlite").unlink()
    course.grade(course.hand_in("class", {"ann": 0}))
    assert course.scores() == {"ann": 1, "bob": 0.75, "dan": 1}
    assert len(missing(course)) == 1


def test_a_lost_ledger_asks_for_the_roster(course):
    (course.out / "ledger.json").unlink()
    assert "--roster" in course.grade(course.students, expect=2)
    course.grade(course.hand_in("late", {"cat": 1}), "--roster", course.folder / "roster.csv")
    assert course.scores() == {"ann": 1, "bob": 0.75, "cat": 1}


def test_a_ledger_that_is_not_understood_is_not_an_empty_class(course):
    ledger = course.out / "ledger.json"
    ledger.write_text(ledger.read_text().replace('"submitters"', '"people"'))
    assert "is damaged" in course.grade(course.hand_in("late", {"cat": 1}), expect=2)
    assert course.scores() == {"ann": 1, "bob": 0.75}


def test_lost_files_are_named(course):
    shutil.rmtree(course.out / "graded-files")
    assert "files of `ann`, `bob`" in course.regrade(expect=2)
    course.grade(course.students)


@pytest.mark.parametrize("sheet", ["out/adjustments.csv", "roster.csv"])
def test_a_renamed_sheet_is_missed(course, sheet):
    name = (course.folder / sheet).stem
    moved = (course.folder / sheet).rename(course.folder / "moved.csv")
    assert f"--forget {name}" in course.regrade(expect=2)
    course.regrade(f"--{name}", moved)
    course.regrade()
    assert (course.scores()["bob"], len(missing(course))) == (0.75, 1)
    assert "no longer" in course.regrade("--forget", name)
    course.regrade()
    assert (course.scores()["bob"], len(missing(course))) != (0.75, 1)


def test_a_sheet_that_lacks_a_decision_cannot_take_the_place_of_another(course):
    first = (course.out / "adjustments.csv").rename(course.folder / "first.csv")
    course.regrade("--adjustments", first)
    second = course.sheet("second.csv", "student,override,comment", "ann,0.5,Copied")
    assert "`bob`: their override" in course.regrade("--adjustments", second, expect=2)
    course.regrade("--adjustments", second, "--forget", "adjustments")
    assert course.scores() == {"ann": 0.5, "bob": 0}


def test_a_corrected_address_reaches_the_mail(course):
    command("export", "mail", course.out)
    roster = course.folder / "roster.csv"
    roster.write_bytes(roster.read_bytes().replace(b"\n", b"\r\n"))
    command("export", "mail", course.out)
    course.regrade()
    assert len(list(course.out.glob("exports/mail/*.eml"))) == 2
    roster.write_text(roster.read_text().replace("ann@", "ann.one@"))
    assert "roster.csv has changed" in command("export", "mail", course.out, expect=2)
    assert "export again" in course.regrade()
    assert not list(course.out.glob("exports/mail/*.eml"))
    command("export", "mail", course.out)
    assert "To: ann.one@example.edu" in (course.out / "exports/mail/ann.eml").read_text()


def test_no_export_reads_a_folder_that_is_being_graded(course, monkeypatch):
    monkeypatch.setattr(publishing, "_WAIT_SECONDS", 0)
    with publishing.writing(course.out):
        assert "Another grader" in command("export", "mail", course.out, expect=2)
    with publishing.reading(course.out):
        assert "Another grader" in course.regrade(expect=2)
        command("export", "mail", course.out)


def test_files_of_staff_among_the_pages_stay(course):
    write(course.out, {"feedback/read-me.html": "Hello", "staff/notes/ann.txt": "Spoke to her"})
    (course.out / "feedback").chmod(0o750)
    course.regrade()
    assert (course.out / "feedback/read-me.html").read_text() == "Hello"
    assert (course.out / "staff/notes/ann.txt").exists()
    assert (course.out / "feedback").stat().st_mode & 0o777 == 0o750


def test_explain_writes_nothing(course):
    def state():
        paths = [course.out, *course.out.rglob("*")]
        return {path: os.stat(path).st_mtime_ns for path in paths}

    before = state()
    shown = command("explain", course.out, "Two, Bob", "--no-rerun")
    assert "0.75 of 1 Score set by staff. The cases earned 0 of 1" in shown
    assert "Attempt 1 (counts): quality 0" in shown
    assert state() == before


def test_each_change_has_its_own_cause_and_no_other(tmp_path):
    course = Course(tmp_path, tables=DEADLINE)
    times = course.sheet(
        "times.csv", "student,submitted", *(f"{s},2027-03-16 12:00" for s in "abc")
    )
    course.grade(course.hand_in("class", {"a": 1, "b": 1, "c": 0.71}), "--times", times)
    course.sheet("out/adjustments.csv", "student,extension,override,comment", "a,3,,Ill", "b,,1,Ok")
    course.grade(course.hand_in("class", {"c": 1}))
    assert course.causes() == {
        "a": "an extension changed; the late penalty changed",
        "b": "an override changed",
        "c": "the submission changed",
    }


def test_explain_and_the_history_tell_parts_apart(tmp_path):
    course = Course(tmp_path)
    parts = "".join(
        f'[[part]]\nname = "{name}"\ninterface = "kui-rl"\nfile = "{name}.py"\n'
        for name in ("first", "second")
    )
    course.edit('interface = "kui-rl"\n', parts)
    files = {"ann/first.py": work(1), "ann/second.py": work(0.8), "bob/first.py": work(1)}
    course.grade(write(tmp_path / "class", files))
    course.edit("hidden = true", 'hidden = true\nparts = ["first"]')
    shown = command("explain", course.out, "ann", "--case", "second")
    assert "Part second: 0.5 of 1" in shown
    assert "second/classic" in shown
    assert "no longer has this case" in shown
    assert "first/" not in shown
    assert command("explain", course.out, "bob").count("rerun: the same") == 2
    course.regrade()
    assert course.causes() == {"ann": "second/mirror was removed"}
