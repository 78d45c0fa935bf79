"""What `check` and `grade` print."""

import re
import sys
from pathlib import Path

import pytest
from harness import grader

from grader.assignment.loading import SHIPPED
from grader.core.records import Failure, Finding, Record
from grader.core.results import Outcome
from grader.grading.task import grader_error
from grader.reports import console
from grader.reports.staff import overview
from grader.reports.staff.summary import print_summary, progress_bar
from grader.reports.terminal import print_check

HOSTILE = "::error::a\n   ::stop-commands::b\rx ##[error]c \x1b[31m[bold]d[/bold]"


def assert_harmless(printed):
    assert not re.search(r"^\s*::|##\[|\x1b|\r", printed, re.MULTILINE)
    assert "[bold]d[/bold]" in printed


def test_the_maze_is_drawn_beside_the_optimal_policy(classroom, capsys):
    print_check(classroom.view(classroom.record(0.1), classroom.record()))
    printed = capsys.readouterr().out
    assert re.search(r"v +v +v +G +> +> +> +G\n", printed)
    assert "[v]" in printed
    assert printed.isascii()


def test_a_students_text_is_no_command_in_a_check(classroom, capsys):
    failure = Failure(status="error", reason=HOSTILE, text=HOSTILE)
    finding = Finding(code="a", message="b", detail=HOSTILE, evidence=((HOSTILE, HOSTILE),))
    record = Record(failure=failure, output=HOSTILE, findings=(finding,))
    print_check(classroom.view(record, record, notes=[HOSTILE]))
    assert_harmless(capsys.readouterr().out)


@pytest.mark.parametrize("before", range(90, 101))
def test_wrapping_starts_no_line_with_a_command(before, capsys):
    console.paragraph(f"{'x' * before} {HOSTILE}", indent=2)
    assert_harmless(capsys.readouterr().out)


def test_the_summary_names_what_needs_a_look(classroom, capsys):
    good, bad = classroom.record(), classroom.record(0.0)
    records = {"full": (good, good), "fitted": (good, bad), "unlucky": (good, grader_error(""))}
    results = classroom.results(records, missing=("absent", HOSTILE), unmatched=("full",))
    print_summary(Outcome(results, 4, 2, 1, ("the disk is full",)), Path("out"))
    printed = capsys.readouterr().out
    assert_harmless(printed)
    for text in (
        "median 0.5, mean 0.5; 1 with full marks, 1 with zero",
        "Grader faults (1): unlucky",
        "bad on hidden ones (1): fitted",
        "no submission (2): absent",
        "the disk is full",
        "4 runs made, 2 reused",
        "1 score changed",
    ):
        assert text in printed
    assert [(rate.passed, rate.graded) for rate in overview.case_rates(results)] == [(3, 3), (1, 2)]
    assert [count for _, count in overview.histogram(results)] == [1, *[0] * 9, 1]


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_only_on_a_terminal(terminal, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with progress_bar() as show:
        show(1, 2)
    printed = capsys.readouterr()
    assert ("1 of 2" in printed.err, printed.out) == (terminal, "")


def test_a_check_ends_with_the_hidden_points_and_loads_no_template_engine():
    solution = SHIPPED / "kui-rl" / "solution"
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    done = grader("check", "kui-rl", solution, "--case", "classic", env=env)
    assert "1 of 1 case passed." in done.stdout
    assert done.stdout.endswith("are worth 5 points.\n")
    assert "grader.reports.terminal" in done.stderr
    assert not re.search(r"\| +(jinja2|rich)$", done.stderr, re.MULTILINE)
