"""Builders of what each learning system lets an instructor download.

A download is a dict from path to contents. `write` saves one as a folder, or as a zip if the
path ends in `.zip`:

    ones = [Upload(1, {"rl_agent.py": source}), Upload(2, {"rl_agent.py": source}, late=True)]
    write(tmp_path / "submissions.zip", canvas(ones))
    (tmp_path / "gradebook.csv").write_text(canvas_gradebook(ones, title="Maze", points=6))
"""

import csv
import io
import warnings
import zipfile
from dataclasses import dataclass, field
from datetime import datetime

_NUMBERS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


@dataclass(frozen=True)
class Upload:
    """One attempt by student `number`, from which their name and ids follow."""

    number: int
    files: dict = field(default_factory=dict)
    time: datetime = datetime(2027, 3, 14, 13, 5)
    late: bool = False
    group: str = ""

    @property
    def surname(self):
        return "".join(_NUMBERS[int(digit)] for digit in str(self.number)).title()

    @property
    def name(self):
        return f"Student {self.surname}"

    @property
    def login(self):
        return f"student_{self.number}"

    @property
    def email(self):
        return f"{self.login}@example.edu"

    @property
    def lms_id(self):
        return str(5000 + self.number)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    """The bytes of a zip of a dict, or of pairs whose names may repeat or be `ZipInfo`s."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, data)
    return buffer.getvalue()


def write(path, files):
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def canvas(uploads):
    entries = {}
    for upload in uploads:
        name = (upload.group or f"{upload.surname}student").lower().replace(" ", "")
        for file, data in upload.files.items():
            prefix = f"{name}_{'LATE_' * upload.late}{upload.lms_id}_{90000 + len(entries)}"
            entries[f"{prefix}_{file}"] = data
    return entries


def moodle(uploads, separator="/"):
    """`separator` is "/" since Moodle 4.1, "_/" before it, and "_" without folders."""
    return {
        f"{u.group or u.name}_{u.lms_id}_assignsubmission_file{separator}{file}": data
        for u in uploads
        for file, data in u.files.items()
    }


def moodle_3(uploads):
    """Before Moodle 4.1, each member of a team has a folder with the team's files."""
    return {
        f"{u.group}-{u.name}_{u.lms_id}_assignsubmission_file_/{file}": data
        for u in uploads
        for file, data in u.files.items()
    }


def blackboard(uploads):
    entries = {}
    for upload in uploads:
        prefix = f"Maze_RL_{upload.login}_attempt_{upload.time:%Y-%m-%d-%H-%M-%S}"
        receipt = f"Name: {upload.name} ({upload.login})\nAssignment: Maze_RL\n\nFiles:\n"
        for file, data in upload.files.items():
            stored = f"{prefix}_{file.replace(' ', '20')}"
            entries[stored] = data
            receipt += f"\tOriginal filename: {file}\n\tFilename: {stored}\n\n"
        entries[f"{prefix}.txt"] = receipt.replace("\n", "\r\n")
    return entries


def brightspace(uploads, separator="/"):
    """`separator` is " - " for the layout without folders."""
    entries = {"index.html": "<html></html>"}
    for u in uploads:
        when = f"{u.time:%b} {u.time.day}, {u.time.year} {int(f'{u.time:%I%M}')} {u.time:%p}"
        for file, data in u.files.items():
            entries[f"{u.lms_id}-77 - {u.name} - {when}{separator}{file}"] = data
    return entries


def gradescope(uploads):
    """Uploads that name one group become one submission, with the first one's files."""
    teams = {}
    for index, upload in enumerate(uploads):
        teams.setdefault(upload.group or index, []).append(upload)
    entries, records = {}, []
    for number, team in enumerate(teams.values(), 700):
        entries |= {f"submission_{number}/{file}": data for file, data in team[0].files.items()}
        people = "".join(
            f"  - :name: {u.name}\n    :sid: '00{u.number}'\n    :email: {u.email}\n" for u in team
        )
        created = f"{team[0].time:%Y-%m-%d %H:%M:%S}.000000000 Z"
        records.append(f"submission_{number}:\n  :submitters:\n{people}  :created_at: {created}\n")
    entries["submission_metadata.yml"] = "---\n" + "...\n".join(records)
    return {f"assignment_1_export/{name}": data for name, data in entries.items()}


def canvas_gradebook(uploads, title="Maze", points=6):
    """Has an earlier assignment, already graded, and an empty column for `title`."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*header, "Essay (11)", f"{title} (12)", "Current Score"],
        ["", "", "", "", "", "Manual Posting", "", ""],
        ["    Points Possible", "", "", "", "", "10.00", f"{points:.2f}", "(read only)"],
    ]
    for u in _people(uploads):
        who = [f"{u.surname}, Student", u.lms_id, f"00{u.number}", u.login, "Section A"]
        rows.append([*who, "7.50", "", "75.00"])
    return _csv([*rows, ["Student, Test", "9999", "", "f00d", "Section A", "", "", ""]])


def canvas_groups(uploads):
    """What Download Course Roster CSV gives for a group set."""
    rows = [["name", "canvas_user_id", "user_id", "login_id", "sections", "group_name"]]
    for u in _people(uploads):
        rows.append([f"{u.surname}, Student", u.lms_id, f"00{u.number}", u.login, "A", u.group])
    return _csv(rows)


def moodle_worksheet(uploads, points=6):
    """An upload without files is a student who handed nothing in."""
    rows = []
    for u in _people(uploads):
        rows.append(
            {
                "Identifier": f"Participant {u.lms_id}",
                "Full name": u.name,
                "Email address": u.email,
                "Status": "Submitted for grading" if u.files else "No submission",
                **({"Group": u.group} if any(other.group for other in uploads) else {}),
                "Grade": "",
                "Maximum Grade": f"{points:.2f}",
                "Grade can be changed": "Yes",
                "Last modified (submission)": f"{u.time:%A, %d %B %Y, %I:%M %p}"
                if u.files
                else "-",
                "Last modified (grade)": "-",
                "Feedback comments": "",
            }
        )
    return _csv([rows[0], *(row.values() for row in rows)])


def _people(uploads):
    return {upload.number: upload for upload in uploads}.values()


def _csv(rows):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()
