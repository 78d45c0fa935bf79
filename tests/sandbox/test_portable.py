"""The path that `check` takes on macOS and Windows, forced here."""

import pytest
from agents import learner, line_of
from harness import grader, results, small_assignment, write_class

PORTABLE = {
    "GRADER_SANDBOX": "portable",
    "LC_ALL": "C",
    "PYTHONUTF8": "0",
    "PYTHONCOERCECLOCALE": "0",
}


def check(folder, source, expect, env=PORTABLE, seconds=20):
    write_class(folder, {"one": source})
    arguments = small_assignment(folder / "a", seconds), folder / "one", "--out", folder / "out"
    grader("check", "--no-practice", *arguments, expect=expect, env=env)
    return results(folder / "out")["one"]["cases"]["classic"]


def test_it_gives_the_same_result_as_the_sandbox(tmp_path):
    source = learner(top="import os, time; os.write(1, b'noise')", after="print('\u2b9d ž')")
    assert check(tmp_path, source, 0) == check(tmp_path / "sandboxed", source, 0, env={})
    assert "\u2b9d ž" in (tmp_path / "out/feedback.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import reference", "not available"),
        ("import pydantic", "not available"),
        ("import subprocess, sys; subprocess.run([sys.executable, '-V'])", "denied"),
        ("input()", "keyboard"),
        ("import os; os._exit(0)", "without an answer"),
    ],
)
def test_it_refuses_what_the_sandbox_refuses(tmp_path, code, words):
    case = check(tmp_path, learner(before=code), 1, env={"GRADER_SANDBOX": "portable"})
    assert words in case["reason"]


def test_it_stops_a_hang_and_names_the_line(tmp_path):
    source = learner(before="import threading; threading.Event().wait()")
    case = check(tmp_path, source, 1, seconds=0.5)
    assert case["status"] == "timeout"
    assert f"line {line_of(source, 'Event')}" in case["reason"]


def test_grade_needs_leave_to_use_it(tmp_path):
    students = write_class(tmp_path / "class", {"one": learner()})
    arguments = "grade", small_assignment(tmp_path / "a"), students, "--out", tmp_path / "out"
    assert "--unconfined" in grader(*arguments, expect=2, env=PORTABLE).stderr
    grader(*arguments, "--unconfined", env=PORTABLE)
    assert results(tmp_path / "out")["one"]["score"] == 1
