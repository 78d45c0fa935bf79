"""What a feedback page says, and to whom."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from shown import outputs

from grader.assignment.config import Feedback
from grader.core.records import Failure, Finding, Frame, Line, Record
from grader.core.results import Adjustment, FollowThrough
from grader.core.rounding import apportioned
from grader.findings import common
from grader.findings.naming import FAULTY_LINE, UNNAMED
from grader.grading import disclosure, scoring
from grader.grading.task import grader_error
from grader.repair.outcome import Change, Outcome
from grader.repair.pointing import pointed
from grader.reports import outline, words
from grader.reports.causes import causes
from grader.reports.pages import feedback_page


def crash(text, status="error", line=2):
    frame = Frame(file="rl_agent.py", line=line, first_line=line, source=("table[state]",))
    reason = f"It stopped at line {line}."
    return Record(failure=Failure(status=status, reason=reason, frames=(frame,), text=text))


def text_of(view):
    page = re.sub(r"<style>.*</style>", "", feedback_page(view), flags=re.DOTALL)
    return " ".join(re.sub(r"<[^>]*>", "", page).split())


def with_config(classroom, **changes):
    return replace(
        classroom.assignment, config=classroom.assignment.config.model_copy(update=changes)
    )


def test_one_crash_on_every_case_is_one_card_in_the_public_cases_words(classroom):
    view = classroom.view(crash("public words"), crash("hidden words"))
    text = text_of(view)
    assert len(causes(view)) == text.count("table[state]") == 1
    assert "1 point lost" in text and "This affects every case." in text
    assert "public words" in text and "hidden words" not in text


def test_a_hang_is_one_cause_wherever_it_was_stopped_but_two_crashes_are_two(classroom):
    hangs = classroom.view(crash("", "timeout", 2), crash("", "timeout", 3))
    crashes = classroom.view(crash("", line=2), crash("", line=3))
    assert len(causes(hangs)) == 1
    assert [cause.lost for cause in causes(crashes)] == [1, 0]


@pytest.mark.parametrize("staff", [False, True])
def test_two_causes_on_one_case_share_its_lost_points(classroom, staff):
    findings = common.NO_DISCOUNT.found(), common.SIGN_ERROR.found()
    record = classroom.record(0.75, findings=findings)
    assert [cause.lost for cause in causes(classroom.view(record, record, staff))] == [0.38, 0.37]


@given(st.lists(st.floats(0, 100), max_size=12))
def test_rounded_points_add_up_to_the_rounded_total(amounts):
    rounded = apportioned(amounts)
    assert round(sum(rounded), 2) == scoring.to_cents(sum(amounts))
    assert all(abs(one - exact) <= 0.01 for one, exact in zip(rounded, amounts, strict=True))


@pytest.mark.parametrize("staff", [False, True])
def test_a_bug_that_has_no_name_on_one_case_is_still_one_card(classroom, staff):
    named = classroom.record(0.1, findings=(common.NO_DISCOUNT.found(),))
    unnamed = classroom.record(0.1, findings=(UNNAMED.found(),))
    (cause,) = causes(classroom.view(named, unnamed, staff))
    assert (cause.finding.code, cause.lost) == ("no-discount", 1)


def test_two_symptoms_on_different_cases_are_one_card_but_on_one_case_two(classroom):
    one, other = common.NO_EXPLORATION.found(), common.SIGN_ERROR.found()
    records = (classroom.record(0.1, findings=(finding,)) for finding in (one, other))
    view = classroom.view(*records, staff=True)
    (cause,) = causes(view)
    assert (cause.finding, cause.symptoms, cause.lost) == (one, [other], 1)
    assert "On other cases." in text_of(view)


def at_line(mistake, about=""):
    lines = (Line(file="rl_agent.py", line=2),)
    return mistake.found().model_copy(update={"lines": lines, "about_lines": about})


def test_a_mistake_without_a_name_is_headed_by_what_is_wrong_with_its_line(classroom):
    record = classroom.record(0.1, findings=(at_line(UNNAMED, "Line 2 adds best twice."),))
    text = text_of(classroom.view(record, record))
    assert "1 point lost Line 2 adds best twice." in text and text.count("Line 2 adds") == 1


def test_guessed_lines_come_after_what_is_certain(classroom, capsys):
    finding = at_line(UNNAMED, "Perhaps line 2.").model_copy(update={"lines_are_guessed": True})
    record = classroom.record(0.1, findings=(finding,))
    view = classroom.view(record, record)
    shown = outputs(view, classroom.cases, capsys)
    for text in (text_of(view), shown["terminal"], shown["pytest"]):
        order = (UNNAMED.message, UNNAMED.hint[:20], "Perhaps line 2.", "reward + best")
        assert sorted(order, key=text.index) == list(order) and text.count("Perhaps") == 1


def test_a_finding_that_the_same_edit_removes_is_no_second_card(classroom):
    alone = {"kind": "always-greedy", "findings": (common.NO_EXPLORATION.found(),)}
    change = Change(file="rl_agent.py", lines=(2,), facts={}, is_small=True, **alone)
    files = classroom.view(crash(""), crash("")).files
    findings = pointed([common.WRONG_EPSILON.found()], Outcome(changes=(change,)), files)
    record = classroom.record(0.1, findings=findings)
    (cause,) = causes(classroom.view(record, record))
    assert (cause.finding.code, cause.symptoms, cause.lost) == ("no-exploration", [], 1)


def test_lines_that_two_causes_share_are_listed_once(classroom):
    findings = tuple(at_line(one, "Perhaps.") for one in (common.SIGN_ERROR, common.NO_DISCOUNT))
    record = classroom.record(0.1, findings=findings)
    view = classroom.view(record, record)
    assert len(causes(view)) == 2 and text_of(view).count("reward + best") == 1


def test_only_staff_see_what_a_hidden_run_left(classroom):
    findings = (
        common.NO_DISCOUNT.found(detail="MARK-1", evidence=(("State", "MARK-2"),)),
        Finding(code="b", message="MARK-3", staff_only=True),
    )
    records = classroom.record(), classroom.record(0.2, findings=findings, output="MARK-4")
    students, staffs = (text_of(classroom.view(*records, staff)) for staff in (False, True))
    assert [cause.finding.code for cause in causes(classroom.view(*records))] == ["no-discount"]
    assert "MARK" not in students and "Your policy" not in students
    assert all(f"MARK-{number}" in staffs for number in range(1, 5)) and "Your policy" in staffs


@pytest.mark.parametrize(
    ("show", "shown"), [("cause", ""), ("lines", "line sentence"), ("fix", "line sentence fix")]
)
def test_the_assignment_limits_what_students_see_of_a_bug(classroom, capsys, show, shown):
    lines = {"lines": (Line(file="rl_agent.py", line=2),), "about_lines": "Line 2 adds `best`."}
    record = classroom.record(0.1, findings=(common.NO_DISCOUNT.found().model_copy(update=lines),))
    files, (result, cases) = classroom.view(record, record).files, classroom.scored(record, record)
    result = result.model_copy(update={"fix": "+    target = reward + gamma * best\n"})
    assignment = with_config(classroom, feedback=Feedback(show=show))
    marks = {"line": r'reward \+ best|"line":2', "sentence": "Line 2 adds", "fix": r"gamma \* best"}
    view = disclosure.for_student(assignment, result, cases, files)
    for where, text in (outputs(view, classroom.cases, capsys) | {"page": text_of(view)}).items():
        found = [name for name, mark in marks.items() if re.search(mark, text)]
        assert found == shown.split(), where
    staffs = text_of(disclosure.for_staff(assignment, result, cases, files))
    assert all(re.search(mark, staffs) for mark in marks.values())


def test_a_crash_is_one_card_when_its_faulty_line_is_kept_back(classroom):
    finding = at_line(UNNAMED, "Line 2 is wrong.").model_copy(update={"code": FAULTY_LINE})
    record = crash("words", line=3).model_copy(update={"findings": (finding,)})
    assignment = with_config(classroom, feedback=Feedback(show="cause"))
    view = disclosure.for_student(assignment, *classroom.scored(record, record))
    assert [cause.headline for cause in causes(view)] == ["It stopped at line 3."]


def test_staff_see_the_hidden_maze_of_a_crash(classroom):
    assert "The hidden maze." in feedback_page(classroom.view(crash(""), crash(""), staff=True))
    assert "The hidden maze." not in feedback_page(classroom.view(crash(""), crash("")))


def test_points_lost_on_a_hidden_case_alone_lead_to_the_practice_cases(classroom):
    text = text_of(classroom.view(classroom.record(), classroom.record(0.8)))
    assert "practice cases" in text and "handout folder: grader check . rl_agent.py" in text
    assert "private-folder" not in text


def test_a_low_quality_is_explained_only_where_it_cost_something(classroom):
    text = text_of(classroom.view(classroom.record(0.8), classroom.record()))
    assert "is 0.800, where 1 is the best possible and 0.9 is enough." in text
    assert "--case classic" in text
    assert "quality" not in text_of(classroom.view(classroom.record(0.95), classroom.record()))


def test_a_fault_of_the_grader_is_no_zero(classroom):
    text = text_of(classroom.view(grader_error("/staff/disk"), grader_error("/staff/disk")))
    assert "This is not a zero." in text
    assert "lost" not in text and "/staff/disk" not in text


def test_notes_and_doubts_are_shown(classroom):
    view = classroom.view(classroom.record(may_vary=True), classroom.record(), notes=["Renamed."])
    assert "Renamed." in text_of(view) and words.MAY_VARY in text_of(view)
    stopped = crash("", "timeout").model_copy(update={"may_vary": True})
    assert words.MAY_VARY not in text_of(classroom.view(stopped, stopped))


@pytest.mark.parametrize(
    ("changes", "amounts"),
    [
        ({}, ["1 of 1", "up to 2"]),
        ({"late": -0.25, "manual": 1.5}, ["1 of 1", "\u22120.25", "+1.5 of 2"]),
        ({"override": -0.5}, ["1 of 1", "0.5"]),
    ],
)
def test_the_score_is_added_up_in_rows(classroom, changes, amounts):
    result, cases = classroom.scored(classroom.record(), classroom.record())
    adjustments = [Adjustment(kind=kind, points=points) for kind, points in changes.items()]
    assignment = with_config(classroom, manual_points=2)
    view = disclosure.for_student(assignment, scoring.adjusted(result, adjustments, 2), cases)
    assert [entry.amount for entry in outline.score_rows(view)] == amounts
    assert all(amount in text_of(view) for amount in amounts)


def test_follow_through_marks_are_a_row_of_the_score_here_and_in_gradescope(classroom, capsys):
    result, cases = classroom.scored(classroom.record(0.1), classroom.record(0.1))
    marks = {"follow_through": (FollowThrough(edits=1, fixed=1, points=0.75),), "score": 0.75}
    view = disclosure.for_student(classroom.assignment, result.model_copy(update=marks), cases)
    assert [entry.amount for entry in outline.score_rows(view)] == ["0 of 1", "+0.75"]
    tests = json.loads(outputs(view, classroom.cases, capsys)["Gradescope"])["tests"]
    assert [(one["score"], one["visibility"]) for one in tests if one["score"]] == [
        (0.75, "after_published")
    ]


def test_a_near_miss_never_reads_as_the_threshold():
    assert [words.quality(value) for value in (0.89996, 0.9, 1.0)] == ["0.899", "0.900", "1.000"]


def test_a_case_that_cannot_be_drawn_still_gets_its_page(classroom):
    undrawable = Record(quality=0.1, steps=55, data={})
    page = feedback_page(classroom.view(undrawable, undrawable))
    assert "could not draw this case (KeyError)" in page
