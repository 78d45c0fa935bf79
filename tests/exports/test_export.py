import csv
import email
import email.policy
import io
import zipfile
from dataclasses import replace

import downloads
import pytest
from click.testing import CliRunner
from downloads import Upload, write

from grader.commands.export import export
from grader.core.errors import UsageError
from grader.core.results import Adjustment, CaseResult, Results, SubmissionResult
from grader.core.student import Member, Student
from grader.exports.grades import grades_csv
from grader.intake.collect import collect
from grader.intake.expected import Expected

FILES = {"rl_agent.py": ""}
UPLOADS = [Upload(1, FILES), Upload(2, FILES), Upload(3, FILES), Upload(4)]
SCORES = [4.5, 0, None]
GRADEBOOK, WORKSHEET = downloads.canvas_gradebook(UPLOADS), downloads.moodle_worksheet(UPLOADS)


def result(student, score, **fields):
    status = "grader_error" if score is None else "partial"
    case = CaseResult(name="classic", hidden=True, status=status, points=score, max_points=6)
    fields |= {"id": student.id, "student": student, "score": score, "earned": score}
    return SubmissionResult(max_score=6, cases=(case,), **fields)


def results(submissions, title="Maze"):
    return Results(title=title, interface="kui-rl", sandbox="none", submissions=submissions)


def table(text):
    return list(csv.reader(io.StringIO(text)))


class Graded:
    """An output folder, and the real command run on it."""

    def __init__(self, root):
        self.root, self.out, self.exports = root, root / "out", root / "out/exports"

    def save(self, submissions, title="Maze"):
        pages = {f"feedback/{s.id}.html": f"page of {s.id}" for s in submissions}
        write(self.out, {"results.json": results(submissions, title).model_dump_json(), **pages})
        return self

    def download(self, files, scores=SCORES):
        handins, _ = collect(write(self.root / "download.zip", files), Expected(("rl_agent.py",)))
        students = sorted((h.student for h in handins), key=lambda student: student.lms_id)
        return self.save([result(*pair) for pair in zip(students, scores, strict=True)])

    def run(self, *arguments):
        command, *options = map(str, arguments)
        ran = CliRunner().invoke(export, [command, str(self.out), *options], catch_exceptions=False)
        assert ran.exit_code == 0, ran.output
        return ran.output

    def fill(self, system, sheet, *options):
        path = write(self.root, {"sheet.csv": sheet}) / "sheet.csv"
        flag = {"canvas": "--gradebook", "moodle": "--worksheet"}[system]
        self.said = self.run(system, flag, path, *options)
        assert path.read_bytes() == sheet.encode()
        return table((self.exports / f"{system}.csv").read_text("utf-8-sig"))

    def mail(self, *options):
        self.said = self.run("mail", *options)
        paths = sorted(self.exports.glob("mail/*"))
        return [email.message_from_bytes(p.read_bytes(), policy=email.policy.SMTP) for p in paths]


@pytest.fixture
def graded(tmp_path):
    return Graded(tmp_path)


def column(rows, heading):
    return [row[rows[0].index(heading)] for row in rows[1:]]


def test_grades_csv():
    late = (Adjustment(kind="late", points=-0.6, comment="-10%"),)
    team = Student("team", members=(Member("Student One"), Member("Student Two")))
    submissions = [
        result(Student("=a", " +name;=1", "@x"), 0),
        result(Student("fault"), None),
        result(team, 4.5, adjustments=late),
    ]
    assert grades_csv(results(submissions)).splitlines() == [
        "id,name,score,max_score,classic,late,comment,email,login",
        '"\'=a","\' +name;=1","0","6","0","0","","\'@x",""',
        "team,Student One,4.5,6,4.5,-0.6,'-10%,,",
        "team,Student Two,4.5,6,4.5,-0.6,'-10%,,",
    ]


def test_canvas_changes_only_our_cells(graded):
    sheet = GRADEBOOK.replace("student_3,Section A,7.50,", "student_3,Section A,7.50,2.00")
    expected = table(sheet)
    expected[3][6], expected[4][6] = "4.5", "0"
    assert graded.download(downloads.canvas(UPLOADS)).fill("canvas", sheet) == expected
    assert graded.said.splitlines()[1:] == [
        "Left out 2:",
        "  threestudent-5003: no score, after a fault of the grader",
        "  Four, Student (student_4): no submission",
    ]


def test_canvas_keeps_an_excuse_and_reports_a_stranger(graded):
    sheet = GRADEBOOK.replace("student_1,Section A,7.50,", "student_1,Section A,7.50,EX")
    graded.save([result(Student(name), 3) for name in ("student_1", "student_2", "stranger")])
    assert column(graded.fill("canvas", sheet), "Maze (12)")[2:4] == ["EX", "3"]
    assert "excused" in graded.said and "stranger: matches no" in graded.said


def test_canvas_never_guesses_between_columns(graded):
    graded.download(downloads.canvas(UPLOADS))
    sheet = downloads.canvas_gradebook(UPLOADS, title="Lab 3")
    with pytest.raises(UsageError, match=r"--column with one of `Essay \(11\)`, `Lab 3 \(12\)`"):
        graded.fill("canvas", sheet)
    for name in ("lab 3", "12", "Lab 3 (12)"):
        assert column(graded.fill("canvas", sheet, "--column", name), "Lab 3 (12)")[2] == "4.5"


def test_another_maximum_needs_a_decision(graded):
    graded.download(downloads.moodle(UPLOADS))
    sheet = downloads.moodle_worksheet(UPLOADS, points=100)
    with pytest.raises(UsageError, match="out of 100 and the scores are out of 6"):
        graded.fill("moodle", sheet)
    assert column(graded.fill("moodle", sheet, "--scale"), "Grade")[0] == "75"
    assert column(graded.fill("moodle", sheet, "--no-scale"), "Grade")[0] == "4.5"


def test_moodle_worksheet_and_feedback(graded):
    expected = table(WORKSHEET)
    for row, grade in ((expected[1], "4.5"), (expected[2], "0")):
        row[4], row[-1] = grade, f"Autograder: {grade} of 6."
    assert graded.download(downloads.moodle(UPLOADS)).fill("moodle", WORKSHEET) == expected
    with zipfile.ZipFile(graded.exports / "moodle-feedback.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "Student One_5001_assignsubmission_file_/feedback.html": b"page of student-one-5001",
            "Student Two_5002_assignsubmission_file_/feedback.html": b"page of student-two-5002",
        }


def test_moodle_replaces_only_its_own_comments(graded):
    rows = table(WORKSHEET)
    rows[1][-1], rows[2][-1] = "See me", "<p>Autograder: 1 of 6.</p>"
    sheet = "\n".join(";".join(row) for row in rows).replace("6.00", "6,00")
    remark = (Adjustment(kind="manual", points=0, comment="<b>"),)
    graded.save([result(Student(f"student_{n}"), 2.5, adjustments=remark) for n in (1, 2)])
    filled = graded.fill("moodle", sheet)
    assert column(filled, "Grade")[:2] == ["2,5", "2,5"]
    assert column(filled, "Feedback comments")[:2] == ["See me", "Autograder: 2.5 of 6. &lt;b&gt;"]


def test_grades_that_moodle_would_drop_are_reported(graded):
    graded.download(downloads.moodle(UPLOADS), scores=[3, 7, 6])
    filled = graded.fill("moodle", WORKSHEET.replace("Yes", "No", 1))
    assert column(filled, "Grade") == ["", "", "6", ""]
    assert "locked" in graded.said and "7 is above" in graded.said


def test_a_moodle_team_number_is_not_a_participants(graded):
    people = [Upload(1, group="Blue"), Upload(2, group="Red"), Upload(3, group="Red")]
    graded.download(downloads.moodle([Upload(1, FILES, group="Red")]), scores=[5])
    filled = graded.fill("moodle", downloads.moodle_worksheet(people))
    assert column(filled, "Grade") == ["", "5", "5"]
    assert feedback_folders(graded) == ["Red_5001"]


def feedback_folders(graded):
    with zipfile.ZipFile(graded.exports / "moodle-feedback.zip") as archive:
        return [name.partition("_assignsubmission")[0] for name in archive.namelist()]


def test_moodle_3_takes_a_teams_pages_by_participant(graded):
    people = [Upload(n, FILES, group="Red") for n in (1, 2)]
    graded.download(downloads.moodle_3(people), scores=[5, 5])
    assert column(graded.fill("moodle", downloads.moodle_worksheet(people)), "Grade") == ["5", "5"]
    assert feedback_folders(graded) == ["Student One_5001", "Student Two_5002"]


def test_a_page_with_no_team_number_is_not_sent_to_another_team(graded):
    people = [Upload(1, group="Blue"), Upload(2, group="Red")]
    files = downloads.moodle([Upload(1, FILES, group="Red")]) | {"blue.py": ""}
    graded.download(files, scores=[4, 5])
    assert column(graded.fill("moodle", downloads.moodle_worksheet(people)), "Grade") == ["4", "5"]
    assert feedback_folders(graded) == ["Red_5001"]
    assert "Student One (student_1@example.edu): gets a grade but no page" in graded.said


def test_a_grade_that_is_not_on_moodles_scale_is_left_out(graded):
    graded.download(downloads.moodle(UPLOADS))
    sheet = WORKSHEET.replace("Maximum Grade", "Scale").replace("6.00", '"0.0\n 3\n 6"')
    assert column(graded.fill("moodle", sheet), "Grade") == ["", "0.0", "", ""]
    assert "for 1 student." in graded.said and "4.5 is not on Moodle's scale" in graded.said


def test_a_regrade_on_a_used_worksheet_is_pointed_out(graded):
    graded.download(downloads.moodle(UPLOADS)).fill("moodle", WORKSHEET)
    assert "already exported" not in graded.said
    graded.download(downloads.moodle(UPLOADS), scores=[6, 0, None]).fill("moodle", WORKSHEET)
    assert "other grades for `Student One (student_1@example.edu)`." in " ".join(
        graded.said.split()
    )
    fresh = WORKSHEET.replace(",-,", ',"Monday, 15 March 2027, 9:00 AM",')
    graded.download(downloads.moodle(UPLOADS), scores=[5, 0, None]).fill("moodle", fresh)
    assert "already exported" not in graded.said


def test_canvas_says_how_to_reach_the_rest_of_a_group(graded):
    graded.download(downloads.canvas([Upload(1, FILES, group="Team_1")]), scores=[5])
    graded.fill("canvas", GRADEBOOK)
    assert "`team-1-5001` may be the work of groups" in graded.said


def test_another_assignments_worksheet_is_refused(graded):
    graded.download(downloads.moodle(UPLOADS))
    with pytest.raises(UsageError, match="No submission is from anyone"):
        graded.fill("moodle", WORKSHEET.replace("Participant 5", "Participant 6"))


def test_the_input_is_never_overwritten(graded):
    graded.download(downloads.canvas(UPLOADS))
    path = write(graded.exports, {"canvas.csv": GRADEBOOK}) / "canvas.csv"
    with pytest.raises(UsageError, match="Move it"):
        graded.run("canvas", "--gradebook", path)
    assert path.read_text() == GRADEBOOK


def test_each_mail_has_one_address_and_one_page(graded):
    pair = Student("pair", members=(Member(email="b@example.edu"), Member(email="c@example.edu")))
    solo = Student("a", email="a@example.edu")
    graded.save([result(solo, 1), result(pair, 2)])
    assert [
        (message["To"], [part.get_content() for part in message.iter_attachments()])
        for message in graded.mail()
    ] == [
        ("a@example.edu", ["page of a"]),
        ("b@example.edu", ["page of pair"]),
        ("c@example.edu", ["page of pair"]),
    ]
    graded.save([result(solo, 1), result(pair, None)])
    assert [message["To"] for message in graded.mail()] == ["a@example.edu"]


def test_mail_takes_addresses_from_a_roster(graded):
    graded.download(downloads.moodle(UPLOADS))
    with pytest.raises(UsageError, match="--roster"):
        graded.mail()
    roster = write(graded.root, {"roster.csv": WORKSHEET}) / "roster.csv"
    first, _ = graded.mail("--roster", roster, "--from", "staff@example.edu")
    assert (first["From"], first["To"]) == ("staff@example.edu", "student_1@example.edu")
    assert "4.5 of 6" in first.get_body().get_content()


@pytest.mark.parametrize(
    "extra",
    ["\r\nBcc: x@example.edu", ", x@example.edu", "=?utf-8?q?=0ABcc:_x@example.edu?=", "\n"],
)
def test_no_text_becomes_a_header(graded, extra):
    named = Student("a", f"Name{extra}", "a@example.edu")
    addressed = replace(named, id="b", email=f"b@example.edu{extra}")
    (message,) = graded.save([result(named, 1), result(addressed, 1)], f"Maze {extra}").mail()
    assert message.keys() == ["To", "Subject", "X-Unsent", "MIME-Version", "Content-Type"]
    assert message["To"] == "a@example.edu"
    assert "not a plain email address" in graded.said


def test_a_corrected_roster_replaces_every_old_address(graded):
    wrong = [Student(n, f"Is {n}", f"{to}@example.edu") for n, to in ("ab", "ba", "cx")]
    graded.save([result(student, 1) for student in wrong])
    rows = "name,email\nIs a,a@example.edu\nIs b,b@example.edu\n"
    messages = graded.mail("--roster", write(graded.root, {"roster.csv": rows}) / "roster.csv")
    assert [(m["To"], next(m.iter_attachments()).get_content()) for m in messages] == [
        ("a@example.edu", "page of a"),
        ("b@example.edu", "page of b"),
    ]
    assert "Is c: no email address" in graded.said


def test_logins_from_a_canvas_gradebook_become_addresses(graded):
    graded.download(downloads.canvas(UPLOADS))
    roster = write(graded.root, {"roster.csv": GRADEBOOK}) / "roster.csv"
    with pytest.raises(UsageError, match="--domain"):
        graded.mail("--roster", roster)
    messages = graded.mail("--roster", roster, "--domain", "example.edu")
    assert [m["To"] for m in messages] == ["student_1@example.edu", "student_2@example.edu"]
