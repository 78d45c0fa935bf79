"""The search for faulty lines and a fix, in the real sandbox."""

import pickle

import pytest
from edits import edited
from mending import ALPHA_FOR_GAMMA, FOLLOW_THROUGH, LEARNER, PLANNER, pointed
from notebooks import notebook

from grader.repair import attempt, judge


def test_one_slip_gets_its_line_and_a_fix_that_keeps_the_formatting(grade, searches):
    source = edited(LEARNER, ALPHA_FOR_GAMMA).replace("\n", "\r\n")
    graded = grade(source)
    (finding,) = graded.result.cases[0].findings
    assert pointed(graded.result) == {"wrong-gamma": [15]}
    assert finding.about_lines == (
        "Line 15 multiplies the next value by `self.alpha` (0.29). It should use gamma (0.79)."
    )
    assert "+        aim = r+self.gamma*np.max(self.q[s2])  # Café rule.\r\n" in graded.result.fix
    assert len(graded.changed) == 2
    assert graded.result.one_edit_from_full_marks
    assert graded.result.score < 1

    assert grade(source).result == graded.result
    (search,) = searches  # The second grading took it from the store.
    sent = pickle.loads(pickle.dumps(search))  # As to a worker of a cluster.
    assert sent.key == search.key
    assert [case.name for case in (sent.failed.case, *sent.others)] == ["public"]


@pytest.mark.parametrize(
    ("show", "lines", "has_fix"),
    [("cause", [], False), ("lines", [15], False), ("fix", [15], True)],
)
def test_students_see_what_the_assignment_allows(grade, show, lines, has_fix):
    source = edited(LEARNER, ALPHA_FOR_GAMMA).replace("\n", "\r\n")
    graded = grade(source, f'[feedback]\nshow = "{show}"')
    assert pointed(graded.students) == {"wrong-gamma": lines}
    assert bool(graded.students.fix) == has_fix
    assert graded.result.fix
    assert not graded.students.one_edit_from_full_marks


def test_a_part_without_a_public_case_is_searched_on_a_practice_case(grade, searches):
    graded = grade(edited(LEARNER, ALPHA_FOR_GAMMA), public=False)
    assert pointed(graded.result) == pointed(graded.students) == {"wrong-gamma": [15]}
    assert graded.result.one_edit_from_full_marks
    assert [one.name for one in graded.result.cases] == ["public", "exam"]
    (search,) = searches
    assert [(case.name, case.hidden) for case in (search.failed.case, *search.others)] == [
        ("practice-public", False)
    ]


def test_a_right_learner_is_not_searched(grade, searches):
    result = grade(LEARNER, FOLLOW_THROUGH).result
    assert (result.score, result.fix, pointed(result), searches) == (1, None, {}, [])


def test_a_crash_does_not_hide_the_bug_behind_it(grade):
    graded = grade(edited(LEARNER, ("s, _ = env", "s = env"), ("np.max(", "np.argmax(")))
    assert pointed(graded.result) == {"faulty-line": [22], "argmax-instead-of-max": [15]}
    assert [line[1:].strip() for line in graded.changed if line[0] == "+"] == [
        "aim = r+self.gamma*np.max(self.q[s2])  # Café rule.",
        "s, _ = env.reset()",
    ]
    assert not graded.result.one_edit_from_full_marks


def test_a_planner_in_a_notebook_is_fixed_in_its_cell(grade):
    source = edited(PLANNER, ("q[a] +=", "q[a] ="), ("for s in P:", "for s in P"))
    graded = grade(notebook("md:Homework", "import math", source), part="planning", name="hw.ipynb")
    lines = {(n.file, n.cell, n.line) for f in graded.result.cases[0].findings for n in f.lines}
    assert lines == {("hw.ipynb", 3, 4), ("hw.ipynb", 3, 8)}
    assert graded.result.fix.startswith("--- hw.ipynb, cell 3\n")
    added = [line[1:] for line in graded.changed if line[0] == "+"]
    assert added == [PLANNER.splitlines()[3], PLANNER.splitlines()[7]]


def test_follow_through_scores_the_fixed_program_less_a_share(grade):
    source = edited(PLANNER, ("q[a] +=", "q[a] ="))
    assert grade(source, part="planning").result.score == 0
    result = grade(source, FOLLOW_THROUGH, "planning").result
    assert (result.score, [mark.edits for mark in result.follow_through]) == (0.8, [1])
    assert grade(source, FOLLOW_THROUGH, "planning", starter=source + "# Yours.").result.score == 0


def test_follow_through_never_lowers_a_score(grade):
    source = edited(LEARNER, ALPHA_FOR_GAMMA).replace("\n", "\r\n")
    score = grade(source, "[follow_through]\ndeduction = 0.95").result.score
    assert score == grade(source).result.score > 0.05


def test_follow_through_gives_nothing_for_an_algorithm_that_we_wrote(grade):
    source = edited(LEARNER, ("+= self.alpha * (aim - self.q[s, a])", "= aim"))
    result = grade(source, FOLLOW_THROUGH).result
    assert "+        self.q[s, a] += self.alpha * (aim - self.q[s, a])\n" in result.fix
    assert (result.follow_through, result.one_edit_from_full_marks) == ((), False)


def test_without_a_fix_the_likeliest_lines_are_shown(grade, monkeypatch):
    monkeypatch.setattr(judge, "MAX_CANDIDATES", 1)
    result = grade(edited(PLANNER, ("V[s2]", "V[s]")), part="planning").result
    (finding,) = result.cases[0].findings
    assert (result.fix, finding.lines_are_guessed, finding.lines[0].line) == (None, True, 8)
    assert len(finding.lines) <= 5


def test_a_search_that_fails_changes_nothing(grade, monkeypatch):
    monkeypatch.setattr(attempt, "repair", lambda *_: 1 / 0)
    result = grade(edited(PLANNER, ("gamma * V", "0.5 * V")), FOLLOW_THROUGH, "planning").result
    assert (result.score, result.fix, pointed(result)) == (0, None, {"wrong-gamma": []})
