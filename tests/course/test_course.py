import os
import pickle
import re
import time
from datetime import UTC, datetime

import downloads
import pytest
from downloads import Upload

from grader.core.errors import UsageError
from grader.core.student import Member, Student
from grader.course.adjustments import write_blank_sheet
from grader.course.course import load_course
from grader.course.deadline import Deadline
from grader.intake.collect import collect
from grader.intake.expected import Expected

DEADLINE = Deadline(due="2027-03-27", timezone="Europe/Prague", percent_per_day=10)
ON_TIME, TWO_DAYS_LATE = datetime(2027, 3, 27, 23, 59), datetime(2027, 3, 29, 0, 10)
CLASS = [
    Student("a", "Student One", submitted_at=ON_TIME),
    Student("b", "Student Two", submitted_at=TWO_DAYS_LATE),
]
HEADER = "student,extension,manual_points,override,comment\n"


@pytest.fixture
def load(tmp_path):
    def load(students=CLASS, deadline=DEADLINE, **sheets):
        paths = {kind: tmp_path / f"{kind}.csv" for kind in sheets}
        for kind, text in sheets.items():
            paths[kind].write_bytes(text.encode() if isinstance(text, str) else text)
        return load_course(students, deadline=deadline, manual_points=1, **paths)

    return load


def changes(course, student_id, earned=4.0):
    return [(change.kind, change.points) for change in course.adjust(student_id, earned, 5)]


@pytest.mark.parametrize(
    ("row", "earned", "expected"),
    [
        ("b,,,,", 4, [("late", -1.2)]),
        ("b,,,,", 0.5, [("late", -0.5)]),
        ("b,,1,,", 0, [("manual", 1), ("late", -1)]),
        ("b,1,,,", 4, [("extension", 0), ("late", -0.6)]),
        ("b,2 days,,,", 4, [("extension", 0)]),
        ("B,2027-03-29,0.5,,", 4, [("extension", 0), ("manual", 0.5)]),
        ('"Two, Student",,1,5.5,Appeal', 4, [("override", 1.5)]),
        ("b,,,0,Copied", 4, [("override", -4)]),
        ("b,,,3,Graded by hand", None, [("override", 3)]),
        ("b,,1,,", None, []),
        ("b,2,,,\nb,,1,,", 4, [("extension", 0), ("manual", 1)]),
    ],
)
def test_adjust(load, row, earned, expected):
    course = pickle.loads(pickle.dumps(load(adjustments=HEADER + row)))
    assert changes(course, "b", earned) == expected
    assert changes(course, "a") == []


def test_comments_reach_the_student(load):
    course = load(adjustments=HEADER + "a,,,,Nice work\nb,1,,,Illness")
    assert [change.comment for name in "ab" for change in course.adjust(name, 4, 5)] == [
        "Nice work",
        "Due 2027-03-28 23:59 CEST. Illness",
        "1 day late: 10% of the maximum score.",
    ]


def test_penalties_are_opt_in(load):
    course = load(deadline=Deadline(due="2027-03-27", timezone="Europe/Prague"))
    assert [student.late for student in course.students] == [False, True]
    assert changes(course, "b") == []


@pytest.mark.skipif(os.name == "nt", reason="needs tzset")
@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Pacific/Kiritimati"])
def test_the_hosts_zone_changes_nothing(load, monkeypatch, zone):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        days = load().days_late
    time.tzset()
    assert days == {"a": 0, "b": 2}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffStudent;Manual Points\r\na;0,5\r\n",
        "Students, week 3\n\nSTUDENT\tNAME\tMANUAL_POINTS\t\t\n\t\t\n a \tx\t .5 \t\t\n",
        'sep=,\nnotes,manual points,id\n"two\nlines", "0,50",a\n,,b',
    ],
)
def test_sheets_as_spreadsheets_save_them(load, text):
    assert changes(load(adjustments=text), "a") == [("manual", 0.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            f"Title\n{HEADER}\nnobody,,1,,",
            "adjustments.csv, row 4: no student is known as `nobody`",
        ),
        (HEADER + "a,04/05/2027,,,", "row 2: extension `04/05/2027` is ambiguous"),
        (HEADER + "a,2026-03-29,,,", "before the deadline"),
        (HEADER + "a,46475,,,", "too many days"),
        (HEADER + "a,,2,,", "manual_points `2` is more than"),
        (HEADER + "a,,nan,,", "`nan` is not a number"),
        (HEADER + "a,,,-1,Why", "`-1` is negative"),
        (HEADER + "a,,,3,", "needs a comment"),
        (HEADER + ",,1,,", "the student is blank"),
        (HEADER + "a,,1,,\na,,0,,", "row 3: manual_points `0` contradicts"),
        (HEADER + 'a,,1,,"open\nb,,1,,', "row 2: a quotation mark"),
        ("student,manual_points\na,0,5", "row 2: `5` is under no heading"),
        ("student,overide,comment\na,3,Why", "`overide`, is not one of"),
        ("student,override,override\na,1,2", "two columns"),
        ("extension\n1", "no column `student`"),
        ("", "no header row"),
        ("student,comment\na,é".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_errors_name_the_cause(load, text, message):
    with pytest.raises(UsageError, match=message):
        load(adjustments=text)


def test_the_blank_sheet_reads_back_and_is_never_replaced(tmp_path):
    students, path = [Student("=a", "@name"), Student("007")], tmp_path / "adjustments.csv"
    write_blank_sheet(path, students)
    blank = path.read_text("utf-8-sig")
    assert blank.splitlines()[1:] == ["'=a,'@name,,,,,", "007,,,,,,"]
    path.write_text(blank.replace(",,,,,\n", ",,1,,,\n").replace("007", "7"))
    write_blank_sheet(path, students)
    course = load_course(students, manual_points=1, adjustments=path)
    assert changes(course, "=a") == changes(course, "007") == [("manual", 1)]


def test_late_canvas_work_needs_a_time(load):
    students = [Student(n, system="canvas", lms_id=f"{n}0", late=n == "2") for n in "12"]
    with pytest.raises(UsageError, match=r"no time is known for `2`\."):
        load(students)
    course = load(students, times="id,submitted\n20,2027-03-29 08:00\n20,2027-03-28 08:00Z")
    assert course.students[1].submitted_at == datetime(2027, 3, 29, 6, tzinfo=UTC)
    assert [changes(course, n) for n in "12"] == [[], [("late", -1.2)]]


def test_a_worksheet_gives_addresses_times_and_who_is_missing(load):
    worksheet = downloads.moodle_worksheet([Upload(1, {"a": ""}, TWO_DAYS_LATE), Upload(2)])
    students = [
        Student("one", "Participant", system="moodle", lms_id="5001"),
        Student("namesake", "Student Two", system="moodle", lms_id="8", submitted_at=ON_TIME),
    ]
    course = load(students, roster=worksheet)
    assert (course.students[0].name, course.students[0].email) == (
        "Student One",
        "student_1@example.edu",
    )
    assert course.days_late["one"] == 2
    assert (course.missing, course.unmatched) == (
        ("Student Two (student_2@example.edu)",),
        ("namesake",),
    )


@pytest.mark.parametrize(
    "student",
    [
        Student("x", "other", system="canvas", lms_id="5001"),
        Student("Student_1"),
        Student("5001"),
        Student("student-óne"),
        Student("x", system="gradescope", login="001"),
        Student("x", "Student One", system="brightspace", lms_id="5002"),
    ],
)
def test_ways_to_match_a_gradebook(load, student):
    course = load([student], None, roster=downloads.canvas_gradebook([Upload(1), Upload(2)]))
    assert (course.students[0].id, course.students[0].name) == (student.id, "One, Student")
    assert course.missing == ("Two, Student (student_2)",)


def test_namesakes_are_never_guessed(load):
    roster = "id,name\ns1,Student One\ns2,Student One\ns3,Student Three"
    students = [Student(name) for name in ("Student One", "s2", "s3", "Student Three")]
    assert load(students, None, roster=roster).unmatched == ("Student One", "Student Three")
    with pytest.raises(UsageError, match="could be"):
        load([Student("s2")], None, roster=roster, adjustments=HEADER + "Student One,,1,,")


def test_someone_who_has_not_handed_in_can_get_an_extension_but_no_points(load):
    roster = "id\na\nb\nc"
    assert load(roster=roster, adjustments=HEADER + "c,3,,,").missing == ("c",)
    with pytest.raises(UsageError, match="`c` has no submission"):
        load(roster=roster, adjustments=HEADER + "c,,,3,Oral exam")


def test_an_id_may_be_on_the_roster_once(load):
    with pytest.raises(UsageError, match="row 3: the id `A` is also in row 2"):
        load(roster="id\na\nA")


TEAMS = "id,first name,last name,team\na,Student,One,Red\nb,Student,Two,red\nc,Student,Three,"


@pytest.mark.parametrize("submitted_as", ["a", "red"])
def test_groups(load, submitted_as):
    course = load([Student(submitted_as)], None, roster=TEAMS, adjustments=HEADER + "b,,1,,")
    members = (Member("Student One", login="a"), Member("Student Two", login="b"))
    assert (course.students[0].members, course.missing) == (members, ("Student Three (c)",))
    assert changes(course, submitted_as) == [("manual", 1)]


@pytest.mark.parametrize(
    ("first", "second", "is_shared"),
    [
        ("Team 1", "team1", True),
        ("Tým A", "TYM-A", True),
        ("Lab 1-12", "Lab 11-2", False),
        ("1.1", "11", False),
        ("C++", "C#", False),
        ("individual", "individual", False),
        ("TBD", "TBD", False),
    ],
)
def test_only_people_of_one_team_share_a_grade(load, first, second, is_shared):
    course = load([Student("a")], None, roster=f"login,team\na,{first}\nb,{second}")
    assert course.missing == (() if is_shared else ("b",))


@pytest.mark.parametrize(("named", "login"), [("Lab 1-12", "a"), ("lab11_2", "b"), ("rd", "c")])
def test_work_named_after_a_team_reaches_that_team(load, named, login):
    course = load([Student(named)], None, roster="login,team\na,Lab 1-12\nb,Lab 11-2\nc,R&D")
    assert [person.login for person in course.students[0].people] == [login]


@pytest.mark.parametrize("name", ["Łukasz Wójcik", "Søren Đukić", "Ayşe Yıldız"])  # noqa: RUF001
def test_a_name_typed_without_its_special_letters_is_matched(load, name):
    typed = [Student(one) for one in ("lukasz_wojcik", "dukic-soren", "ayse yildiz")]
    course = load(typed, None, roster=f"name\n{name}")
    assert (course.missing, len(course.unmatched)) == ((), 2)


def test_a_group_has_one_submission(load):
    with pytest.raises(UsageError, match="`Red` has several submissions: `a`, `b`"):
        load(roster=TEAMS)


def test_work_that_moodle_lists_under_a_person_is_not_shared_with_their_group(load):
    own = Student("student-one-11", "Student One", system="moodle")
    course = load([own], None, roster=TEAMS)
    assert course.students[0].members == ()
    assert course.missing == ("Student Two (b)", "Student Three (c)")


def test_a_group_is_a_tutorial_until_it_is_declared_a_team(load):
    course = load([Student("a")], None, roster=TEAMS.replace("team", "Group"))
    assert course.students[0].members == ()
    assert course.missing == ("Student Two (b)", "Student Three (c)")
    assert "head that column of the roster `team`" in course.notes[0]


def test_a_tutorial_group_may_have_several_submissions(load):
    course = load(roster=TEAMS.replace("team", "Group"))
    assert (course.missing, course.notes) == (("Student Three (c)",), ())


def handed_in(tmp_path, files):
    found = collect(downloads.write(tmp_path / "class", files), Expected(("agent.py",)))
    return [handin.student for handin in found.handins]


@pytest.mark.parametrize(
    ("first", "second", "is_noted"),
    [
        ("adams.py", "adams (1).py", True),
        ("adams.py", "adams/agent.py", True),
        ("adams_5001_900_agent.py", "Adams_final.py", True),
        ("student-1.py", "student-2.py", False),
        ("lee_5001_900_agent.py", "lee_5002_901_agent.py", False),
    ],
)
def test_two_hand_ins_of_one_name_are_pointed_out(load, tmp_path, first, second, is_noted):
    course = load(handed_in(tmp_path, {first: "", second: "", "kim.py": ""}), None)
    assert len(course.students) == 3
    assert ["may be from one person" in note for note in course.notes] == [True] * is_noted


def test_a_brightspace_gradebook_is_a_roster(load):
    roster = "OrgDefinedId,Username,Email,End-of-Line Indicator\n#1,#a,one@example.edu,#"
    assert load([Student("a")], None, roster=roster).students[0].email == "one@example.edu"


def test_a_canvas_group_needs_its_roster_and_says_so(load, tmp_path):
    people = [Upload(1, {"agent.py": ""}, group="Team_1"), Upload(2), Upload(3, {"agent.py": ""})]
    students = handed_in(tmp_path, downloads.canvas(people))
    (note,) = load(students, None, roster=downloads.canvas_gradebook(people)).notes
    assert note.startswith("`team-1-5001` may be") and "Download Course Roster CSV" in note
    people[1] = Upload(2, group="Team_1")
    course = load(students, None, roster=downloads.canvas_groups(people))
    assert [member.lms_id for member in course.students[0].members] == ["5001", "5002"]
    assert (course.missing, course.notes) == ((), ())


def test_the_canvas_test_student_is_nobody_with_either_kind_of_name(load):
    roster = "LastName,FirstName,ID,Section\nPoints Possible,,,\nOne,Student,1,A\nStudent,Test,9,A"
    assert load(CLASS[:1], roster=roster).missing == ()


@pytest.mark.parametrize("kind", ["worksheet", "anonymous", "names"])
def test_moodle_3_puts_the_team_before_each_name(load, tmp_path, kind):
    people = [Upload(n, {"agent.py": ""}, group="Red-2") for n in (1, 2)]
    files, roster = downloads.moodle_3(people), downloads.moodle_worksheet(people)
    if kind == "anonymous":
        files = {re.sub(r"Student [A-Za-z]+", "Participant", name): "" for name in files}
        roster = roster.replace("Full name", "Hidden")
    if kind == "names":
        roster = "name,email\n" + "".join(f"{one.name},{one.email}\n" for one in people)
    course = load(handed_in(tmp_path, files), None, roster=roster)
    assert [one.email for one in course.students] == [one.email for one in people]
    assert (course.missing, course.unmatched) == ((), ())


def test_a_moodle_team_is_never_the_participant_with_its_number(load, tmp_path):
    students = handed_in(tmp_path, downloads.moodle([Upload(1, {"agent.py": ""}, group="Red")]))
    course = load(students, None, roster=downloads.moodle_worksheet([Upload(1)]))
    assert course.unmatched == ("red-5001",)


@pytest.mark.parametrize("joint", [" - ", "\n"])
@pytest.mark.parametrize(
    ("adjustments", "expected"),
    [("", [("extension", 0)]), ("5002,1,,,", [("extension", 0), ("late", -0.6)])],
)
def test_an_extension_that_was_granted_in_moodle_counts(load, joint, adjustments, expected):
    status = f'"Submitted{joint}Extension granted until: Monday, 29 March 2027, 11:59 PM{joint}"'
    worksheet = downloads.moodle_worksheet([Upload(2, {"agent.py": ""}, TWO_DAYS_LATE)])
    course = load(
        [Student("b", "Student Two", system="moodle", lms_id="5002")],
        roster=worksheet.replace("Submitted for grading", status),
        adjustments=HEADER + adjustments,
    )
    assert changes(course, "b") == expected


@pytest.mark.skipif(os.name == "nt", reason="needs a backslash in a file name")
@pytest.mark.parametrize(
    "logins",
    [
        {"DOM\\jane": "DOM\\jane"},
        {"jane": "DOM\\jane"},
        {"DOM\\jane": "jane"},
        {"sam ": "sam"},
        {"007": "007", "7": "7"},
        {"007": "7"},
    ],
)
def test_odd_logins_match_the_roster(load, tmp_path, logins):
    students = handed_in(tmp_path, {f"{name}.py": "" for name in logins})
    roster = "login,name\n" + "".join(f"{login},Is {login}\n" for login in logins.values())
    course = load(students, None, roster=roster)
    assert [one.name for one in course.students] == [f"Is {login}" for login in logins.values()]


def test_a_second_submission_from_one_person_is_pointed_out(load):
    students = [Student("one-5001", system="canvas", lms_id="5001"), Student("student_1")]
    (note,) = load(students, None, roster=downloads.canvas_gradebook([Upload(1)])).notes
    assert "`one-5001`, `student_1`" in note and "only `one-5001` counts" in note


def test_remarks_and_reviews_are_for_staff_alone(load):
    course = load(adjustments="student,manual points,Remarks,reviewed\na,1,Rude,Not a copy")
    assert [change.comment for change in course.adjust("a", 4, 5)] == [""]
    assert course.decisions["a"].reviewed == "Not a copy"


def test_numbers_and_spaces_as_spreadsheets_write_them(load):
    roster = "Last Name,First Name,ID,Section\nPoints Possible,,,\nOne,Student\u00a0A,5001.0,A"
    student = Student("a", system="canvas", lms_id="5001")
    course = load([student], None, roster=roster, adjustments=HEADER + "a,,5.0E-01,,")
    assert (course.students[0].name, course.missing) == ("Student A One", ())
    assert changes(course, "a") == [("manual", 0.5)]


def test_two_ids_that_a_spreadsheet_made_one_are_refused(load):
    students = [Student("007"), Student("7")]
    assert list(load(students, None, adjustments=HEADER + "007,,1,,\n7,,,,").decisions) == ["007"]
    with pytest.raises(UsageError, match="`7` may be `007`"):
        load(students, None, adjustments=HEADER + "7,,1,,\n7,,,,")
