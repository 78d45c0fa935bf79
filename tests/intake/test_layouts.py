"""A layout is read only as the evidence settles it, and nothing in it goes unmentioned."""

from datetime import datetime

import downloads
import pytest
from downloads import Upload, write, zipped

from grader.core.errors import UsageError
from grader.intake.collect import collect
from grader.intake.expected import Expected

EXPECTED = Expected(("agent.py",), {"agent.py": b"def learn(): ...", "world.py": b""})
HELPER = "size = 1\n"


def work(author):
    return f"def learn(): return {author!r}\n"


def own(*names):
    """Files that each hold their own path."""
    return {name: work(name) for name in names}


def graded(collected):
    """The path of the file that is graded, by id."""
    files = {handin.student.id: handin.load() for handin in collected.handins}
    return {id: one.contents["agent.py"].decode().split("'")[1] for id, one in files.items()}


@pytest.fixture(params=["class", "class.zip"])
def gather(request, tmp_path):
    return lambda files, layout=None: collect(
        write(tmp_path / request.param, files), EXPECTED, layout
    )


@pytest.mark.parametrize(
    "stems",
    [
        ["adams_2027_03_14", "brown_2027_03_14", "clark_2027_03_14"],
        ["adams_2027_11_14", "brown_2027_11_15"],
        ["adams_14_11_2027_agent"],
        ["adams_3_1_agent", "zhang_3_1_old"],
        ["adams_3_1_agent"],
        ["adams_188_3_agent"],
        ["adams_3_1_agent", "zhang_3_2_agent"],
        ["hw_1001_3_one", "hw_1002_3_two"],
        ["hw_3_1001_one", "hw_3_1002_two"],
        ["adams_agent", "brown_agent"],
        ["agent_1001", "agent_1002"],
    ],
)
def test_names_that_only_look_like_canvas_are_a_student_each(gather, stems):
    found = gather(own(*(f"{stem}.py" for stem in stems)))
    assert graded(found) == {stem: f"{stem}.py" for stem in stems}


@pytest.mark.parametrize(
    "names",
    [
        ("hw_3_1001_agent.py", "hw_3_1002_agent.py"),
        ("cs_188_1001_one.py", "cs_188_1002_two.py"),
        ("cs_101_1001_adams.py", "cs_101_1002_brown.py", "cs_102_1003_clark.py"),
        (
            "a_5001_900_agent.py",
            "b_5002_901_agent.py",
            "c_5003_902_agent.py",
            "d_5001_903_agent.py",
        ),
    ],
)
def test_names_that_may_be_canvas_need_the_option(gather, names):
    with pytest.raises(UsageError, match="--layout plain"):
        gather(own(*names))
    assert sorted(graded(gather(own(*names), "plain")).values()) == sorted(names)


def test_the_option_can_say_that_it_is_canvas(gather):
    found = gather(own("adams_2027_11_14.py"), "canvas")
    assert [handin.student.lms_id for handin in found.handins] == ["2027"]


@pytest.mark.parametrize("others", [{}, own("adams_5001_880_agent.py", "b_5002_881_2_agent.py")])
@pytest.mark.parametrize("late", ["", "LATE_"])
def test_a_canvas_group_keeps_the_number_in_its_name(gather, others, late):
    files = own(f"team_1_{late}5041_900_agent.py") | {f"team_1_{late}5041_901_helper.py": HELPER}
    *people, team = gather(files | others).handins
    assert (team.student.id, team.student.lms_id) == ("team-1-5041", "5041")
    assert set(team.load().contents) == {"agent.py", "helper.py"}
    assert [one.student.lms_id for one in people] == ["5001", "5002"][: len(others)]


def test_every_entry_is_graded_or_listed(gather):
    files = own("adams.py", "brown.txt", "clark", "davis.pyw", "evans.py.gz", "fox.py~", "README")
    found = gather(files | {"roster.csv": "", "world.py": "", ".DS_Store": "", "adams.txt": ""})
    assert list(graded(found).values()) == ["adams.py", "brown.txt", "clark", "davis.pyw"]
    listed = {"evans.py.gz", "fox.py~", "README", "roster.csv", "world.py", "adams.txt"}
    assert {one.name for one in found.left_out} == listed


@pytest.mark.parametrize("outer", ["", "class/"])
@pytest.mark.parametrize(
    "files",
    [
        own("my_agent.py") | {"helper.py": HELPER},
        own("agent.py", "agent_old.py"),
        own("src/agent.py") | {"tests/test_agent.py": HELPER},
        {"qlearn.py": work("") + "import table", "table.py": HELPER},
    ],
)
def test_one_students_folder_is_never_taken_apart(tmp_path, outer, files):
    write(tmp_path / outer / "adams", files)
    (handin,) = collect(tmp_path / (outer or "adams"), EXPECTED).handins
    assert handin.student.id == "adams"
    assert b"learn" in handin.load().contents["agent.py"]


@pytest.mark.parametrize(
    ("files", "layout"),
    [
        (own("agent.py", "adams.py", "brown.py"), "plain"),
        (own("adams.py") | {"helper.py": HELPER}, "plain"),
        (own("week/adams.py") | {"week/brown.py": HELPER}, "sections"),
    ],
)
def test_a_folder_that_may_be_a_class_or_one_student_needs_the_option(gather, files, layout):
    with pytest.raises(UsageError, match=f"several students or from one. Pass --layout {layout}"):
        gather(files)
    assert len(gather(files, layout).handins) == len(files)


@pytest.mark.parametrize(
    "paths",
    [
        ("mon/adams.py", "mon/brown.py", "tue/clark.py"),
        ("mon/adams.py", "tue/brown.py", "tue/clark.py"),
        ("red/adams/agent.py", "red/brown/agent.py", "blue/clark/agent.py"),
        ("adams.py", "brown/agent.py", "late/clark.py"),
        ("hw3/mon/adams.py", "hw3/mon/brown.py", "hw3/tue/clark.py"),
    ],
)
def test_sections_need_the_option(gather, paths):
    with pytest.raises(UsageError, match="--layout sections"):
        gather(own(*paths))
    assert graded(gather(own(*paths), "sections")) == dict(
        zip(("adams", "brown", "clark"), paths, strict=True)
    )


def test_namesakes_in_two_sections_are_told_apart_by_the_section(gather):
    found = gather(own("mon/lee.py", "mon/kim.py", "tue/lee.py"), "sections")
    assert graded(found) == {"kim": "mon/kim.py", "mon-lee": "mon/lee.py", "tue-lee": "tue/lee.py"}


def test_a_notebook_beside_its_export_is_not_another_student(gather):
    found = gather(own("adams.py", "brown.py") | {"adams.ipynb": "{}"})
    assert graded(found) == {"adams": "adams.py", "brown": "brown.py"}
    assert [one.name for one in found.left_out] == ["adams.ipynb"]


@pytest.mark.parametrize(
    ("main", "helper"), [("adams_agent.py", "adams_utils.py"), ("1001.py", "1001-helper.py")]
)
def test_a_students_loose_files_are_not_students(gather, main, helper):
    files = own(main, "brown.py", "1002.py") | {helper: HELPER}
    with pytest.raises(UsageError, match="seem to be the files of one student"):
        gather(files)
    assert len(gather(files, "plain").handins) == 4


def test_a_students_loose_parts_are_not_students(tmp_path):
    files = own("adams_agent.py", "adams_sarsa.py", "brown_agent.py")
    with pytest.raises(UsageError, match=r"`adams_agent\.py`, `adams_sarsa\.py` in"):
        collect(write(tmp_path / "class", files), Expected(("agent.py", "sarsa.py")))


def test_a_folder_of_three_among_ordinary_hand_ins_is_a_section(gather):
    with pytest.raises(UsageError, match="inside `novak`"):
        gather(own("a.py", "b.py", "novak/c.py", "novak/d.py", "novak/e.py"))


def test_sections_may_be_downloads(gather):
    files = {
        f"{day}.zip": zipped(downloads.canvas([Upload(n, own("agent.py"))]))
        for n, day in enumerate(("mon", "tue"), 1)
    }
    with pytest.raises(UsageError, match="--layout sections"):
        gather(files)
    assert list(graded(gather(files, "sections"))) == ["onestudent-5001", "twostudent-5002"]


def test_one_student_with_two_versions_does_not_hold_up_the_class(gather):
    found = gather(own("adams/first.py", "adams/second.py", "brown.py"))
    assert [handin.student.id for handin in found.handins] == ["adams", "brown"]


@pytest.mark.parametrize(
    ("files", "path", "id"),
    [
        (own("adams.py"), "adams.py", "adams"),
        (own("adams/agent.py"), "adams", "adams"),
        (own("late/adams/agent.py"), "", "adams"),
        ({"adams.zip": zipped(own("hw3/agent.py"))}, "adams.zip", "adams"),
        ({"adams.zip": zipped(own("adams/agent.py"))}, "adams.zip", "adams"),
        (own("adams_5001_900_agent.py"), "adams_5001_900_agent.py", "adams-5001"),
        (own("adams_5001_900_mine.py") | {"adams_5001_901_table.py": HELPER}, "", "adams-5001"),
        ({"a_5001_900_hw.zip": zipped(own("agent.py"))}, "a_5001_900_hw.zip", "a-5001"),
        (own("A B_7_assignsubmission_file/agent.py"), "A B_7_assignsubmission_file", "a-b-7"),
    ],
)
def test_a_late_hand_in_has_the_id_that_it_would_have_in_the_class(tmp_path, files, path, id):
    assert list(graded(collect(write(tmp_path / "in", files) / path, EXPECTED))) == [id]


@pytest.mark.parametrize(
    ("files", "path"),
    [
        (own("agent.py"), "agent.py"),
        (own("late/agent.py"), "late"),
        ({"adams.zip": zipped(own("qlearn/agent.py"))}, "adams.zip"),
    ],
)
def test_a_hand_in_that_names_nobody_needs_the_option(tmp_path, files, path):
    with pytest.raises(UsageError, match="--layout one"):
        collect(write(tmp_path, files) / path, EXPECTED)
    assert list(graded(collect(tmp_path / path, EXPECTED, "one"))) == [path.partition(".")[0]]


@pytest.mark.parametrize(
    "when", ["12 March, 2027 1159 PM", "Mar. 12, 2027 11_59 p.m.", "2027-03-12 2359"]
)
def test_brightspace_attempts_are_one_student_in_any_date_format(gather, when):
    names = [f"101-77 - Ann One - {at}/agent.py" for at in ("2 March, 2027 105 AM", when)]
    report = "101-77 - Ann One - 13 March, 2027 900 AM"
    found = gather(own(*names) | {f"{report}/report.pdf": "", "index.html": ""})
    assert graded(found) == {"ann-one-101": names[1]}
    assert found.handins[0].student.submitted_at == datetime(2027, 3, 12, 23, 59)
    assert {one.name for one in found.left_out} == {names[0].partition("/")[0], report}


def test_a_brightspace_date_that_cannot_be_read_stops_the_command(gather):
    with pytest.raises(UsageError, match="Cannot read the date"):
        gather(own("101-77 - Ann One - 12 mars 2027 2359/agent.py"))


def test_additions_by_hand_may_outnumber_the_download(gather):
    files = downloads.canvas([Upload(1, own("agent.py") | {"helper.py": HELPER})])
    found = gather(files | own("a.py", "b.py", "c.py"))
    assert list(graded(found)) == ["a", "b", "c", "onestudent-5001"]
