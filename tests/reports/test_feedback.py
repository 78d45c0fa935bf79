"""What a feedback page says, and to whom."""

from dataclasses import replace

from grader.core.records import Failure, Finding, Frame, Record
from grader.core.results import Adjustment
from grader.grading import scoring
from grader.grading.task import grader_error
from grader.reports import story, words
from grader.reports.pages import feedback_page


def crash(text, status="error", line=2):
    frame = Frame(file="rl_agent.py", line=line, first_line=line, source=("table[state]",))
    reason = f"It stopped at line {line}."
    return Record(failure=Failure(status=status, reason=reason, frames=(frame,), text=text))


def test_one_crash_on_every_case_is_told_once_in_the_public_cases_words(classroom):
    page = feedback_page(classroom.view(crash("public words"), crash("hidden words")))
    assert page.count("It stopped at line 2.") == page.count("table[state]") == 1
    assert "Seen on every case; 1 point lost there." in page
    assert "public words" in page
    assert "hidden words" not in page


def test_a_hang_is_one_cause_wherever_it_was_stopped_but_two_crashes_are_two(classroom):
    hangs = classroom.view(crash("", "timeout", 2), crash("", "timeout", 3))
    crashes = classroom.view(crash("", line=2), crash("", line=3))
    assert len(story.causes(hangs)) == 1
    assert [cause.lost for cause in story.causes(crashes)] == [1, 0]


def test_only_staff_see_what_a_hidden_run_left(classroom):
    findings = (
        Finding(code="a", message="Shown.", detail="MARK-1", evidence=(("State", "MARK-2"),)),
        Finding(code="b", message="MARK-3", staff_only=True),
    )
    records = classroom.record(), classroom.record(0.2, findings=findings, output="MARK-4")
    students, staffs = (feedback_page(classroom.view(*records, staff)) for staff in (False, True))
    assert "Shown." in students
    assert "MARK" not in students
    assert all(f"MARK-{number}" in staffs for number in range(1, 5))
    assert (students.count("<h4>Your policy"), staffs.count("<h4>Your policy")) == (1, 2)


def test_staff_see_the_hidden_maze_of_a_crash(classroom):
    assert "The hidden maze." in feedback_page(classroom.view(crash(""), crash(""), staff=True))
    assert "The hidden maze." not in feedback_page(classroom.view(crash(""), crash("")))


def test_lost_points_without_a_finding_lead_to_a_practice_case(classroom):
    page = feedback_page(classroom.view(classroom.record(), classroom.record(0.8)))
    assert "Its quality is 0.800, where 1 is optimal and 0.9 earns full marks." in page
    assert "grader check . rl_agent.py --case practice-mirror" in page
    assert "Practice maze" in page
    assert "handout folder" in page
    assert "private-folder" not in page


def test_a_case_name_is_quoted_for_the_shell(classroom):
    view = classroom.view(classroom.record(), classroom.record())
    assert story.command(view, "long way").endswith("--case 'long way'")


def test_a_fault_of_the_grader_is_no_zero(classroom):
    page = feedback_page(classroom.view(grader_error("/staff/disk"), grader_error("/staff/disk")))
    assert "This is not a zero." in page
    assert "lost there" not in page
    assert "/staff/disk" not in page


def test_adjustments_notes_and_doubts_are_shown(classroom):
    view = classroom.view(classroom.record(), classroom.record(may_vary=True), notes=["Renamed."])
    late = Adjustment(kind="late", points=-0.25, comment="1 day late")
    page = feedback_page(replace(view, result=scoring.adjusted(view.result, [late], 0)))
    for text in ("<b>0.75</b> / 1", "Late penalty", "1 day late", "Renamed.", words.MAY_VARY):
        assert text in page


def test_a_near_miss_never_reads_as_the_threshold():
    assert [words.quality(value) for value in (0.89996, 0.9, 1.0)] == ["0.899", "0.900", "1.000"]


def test_a_case_that_cannot_be_drawn_still_gets_its_page(classroom):
    undrawable = Record(quality=1.0, steps=55, data={})
    assert "could not draw this case (KeyError)" in feedback_page(
        classroom.view(undrawable, undrawable)
    )
