"""Where a staff page puts the findings and the fix, and how the index tags its students."""

import difflib
import json
import re
from dataclasses import replace

import pytest
from harness import write
from pretend import Course, no_sandbox, work

from grader.core.records import Finding, Line
from grader.inside import cells
from grader.reports.causes import causes
from grader.reports.staff import source


def rows_of(classroom, text, fix="", lines=()):
    finding = Finding(code="slip", message="A slip.", lines=lines)
    record = classroom.record(0.0, findings=(finding,))
    view = classroom.view(record, record, staff=True, source=text.encode())
    view = replace(view, result=view.result.model_copy(update={"fix": fix}))
    (file,) = source.files_of(view, causes(view))
    return [(block.cell, row) for block in file.blocks for row in block.rows]


def diff(old, new, name, context=3):
    return "\n".join(difflib.unified_diff(old, new, name, name, lineterm="", n=context))


@pytest.mark.parametrize("context", [0, 3])
def test_the_fix_in_place_gives_both_programs(classroom, context):
    old = ["a", "-- b", *(f"line{n}" for n in range(20)), "z"]
    new = ["first", "a", "++ b", *old[2:9], "middle", *old[9:-2], "z", "last"]
    rows = rows_of(classroom, "\r\n".join(old), diff(old, new, "rl_agent.py", context))
    for program, other in ((old, "ins"), (new, "del")):
        assert [row.code.striptags() for _, row in rows if row.kind != other] == program


def test_a_notebook_is_shown_by_its_cells(classroom):
    text = cells.join([(2, "!pip install gym\nx = 1"), (5, "y = 2\nz = 3")])
    fix = diff(["y = 2", "z = 3"], ["y = 2", "z = 4"], "rl_agent.ipynb, cell 5")
    rows = rows_of(classroom, text, fix, [Line(file="rl_agent.ipynb", cell=2, line=2)])
    assert [(cell, row.kind, row.code.striptags(), len(row.notes)) for cell, row in rows] == [
        (2, "span", "!pip install gym", 0),
        (2, "mark", "x = 1", 1),
        (5, "span", "y = 2", 0),
        (5, "del", "z = 3", 0),
        (5, "ins", "z = 4", 0),
    ]


def test_a_huge_file_is_cut_but_keeps_the_lines_of_a_finding(classroom):
    text = "x" * 100_000 + "\n" + "x\n" * 50_000
    rows = [
        row for _, row in rows_of(classroom, text, lines=[Line(file="rl_agent.py", line=40_000)])
    ]
    assert len(rows) == 2_007
    assert len(rows[0].code) < 1_000
    assert [row.number for row in rows if row.notes] == [40_000]
    assert sum(row.skipped for row in rows) == 40_003 - 2_007


def tags(course):
    page = (course.out / "index.html").read_text(encoding="utf-8")
    rows = json.loads(re.search(r'id="class-list">(.*?)</script>', page)[1])
    return {row["id"]: set(row["tags"]) for row in rows}


def test_a_decision_does_not_settle_a_later_hand_in(tmp_path, monkeypatch):
    no_sandbox(monkeypatch)
    course, flagged = Course(tmp_path), work(1, "flag: hard-coded")
    course.sheet("out/adjustments.csv", "student,reviewed", "ann,Only a cache")
    assert "Flagged" not in course.grade(write(tmp_path / "class", {"ann.py": flagged}))
    assert "show=undecided" not in tags(course)["ann"]
    said = course.grade(write(tmp_path / "class", {"ann.py": f"{flagged}# More\n"}))
    assert "since you wrote their override or review, so check it (1): ann" in said
    assert "show=undecided" in tags(course)["ann"]
    course.sheet("out/adjustments.csv", "student,reviewed", "ann,Still only a cache")
    course.regrade()
    assert "show=undecided" not in tags(course)["ann"]


def test_parts_and_lateness_without_a_penalty_can_be_filtered(tmp_path, monkeypatch):
    no_sandbox(monkeypatch)
    course = Course(tmp_path, tables='[deadline]\ndue = "2027-03-14"\ntimezone = "UTC"\n')
    part = '[[part]]\nname = "{0}"\ninterface = "kui-rl"\nfile = "{0}.py"\n'.format
    course.edit('interface = "kui-rl"\n', part("first") + part("second"))
    files = {"ann/first.py": work(1), "ann/second.py": work(1), "bob/first.py": work(1)}
    times = course.sheet("times.csv", "student,submitted", "ann,2027-03-15 00:00")
    said = course.grade(write(tmp_path / "class", files), "--times", times)
    assert "1 student: A file, function or class that the task asks for is missing." in said
    assert tags(course) == {"ann": {"show=late"}, "bob": {"part=second", "mistake=absent"}}
