"""Over random classes and layouts, no hand-in vanishes and nobody gets another's files.

Every file holds its author's number, so the truth can be read from what is graded.
"""

import random
import re
from dataclasses import replace
from functools import partial

import downloads
import pytest
from downloads import Upload, write, zipped

from grader.core.errors import UsageError
from grader.course.course import load_course
from grader.intake.collect import collect
from grader.intake.expected import Expected

STARTER = "def learn(): ..."
EXPECTED = Expected(("agent.py",), {"agent.py": STARTER.encode()})
STRAYS = ["README.md", "notes.txt", "scores.xlsx", "late.py.gz", "old.py~"]
NAMES = [
    *("{}", "{}_agent", "{}_2027_03_14", "{}_2027_11_14", "{}_3_1_agent", "{}_3_{}_final"),
    *("{} (1)", "{} ", "hw3_{}", "Řehoř {}", "{}_LATE", "{}.v2"),
]


def shapes(number):
    """The ways in which one student packs their work."""
    code, helper = f"import helper\ndef learn(): ... # by {number}", f"# by {number}"
    return [
        {"agent.py": code},
        {"agent (1).py": code, "helper.py": helper},
        {"my_agent.py": code, "helper.py": helper},
        {"agent.py": STARTER, "agent_final.py": code},
        {"2_agent.py": code, "report.pdf": ""},
        {"work.zip": zipped({"hw3/agent.py": code, "hw3/helper.py": helper})},
    ]


def plain(uploads, rng):
    files, scheme = {}, rng.choice(NAMES)
    for upload in uploads:
        name = scheme.format(upload.login, upload.number)
        (first, *others), form = upload.files, rng.choice(["file", "folder", "zip"])
        if form == "file" and first.endswith(".py") and not others:
            files[f"{name}.py"] = upload.files[first]
        elif form == "zip":
            files[f"{name}.zip"] = zipped(upload.files)
        else:
            files |= {f"{name}/{file}": data for file, data in upload.files.items()}
    return files


def sections(uploads, rng):
    days = ("mon", "tue", "lab 2")
    parts = [(rng.choice(days), plain([upload], rng)) for upload in uploads]
    return {f"{day}/{path}": data for day, files in parts for path, data in files.items()}


def canvas_groups(uploads, _):
    return downloads.canvas([replace(one, group=f"Team_{one.number}") for one in uploads])


SYSTEMS = [
    *(downloads.canvas, downloads.blackboard, downloads.brightspace, downloads.moodle),
    *(partial(downloads.moodle, separator="_"), partial(downloads.brightspace, separator=" - ")),
]


def random_class(rng):
    numbers = rng.sample(range(1, 60), rng.choice([1, 2, 3, 8]))
    uploads = [Upload(n, rng.choice(shapes(n)), late=rng.random() < 0.2) for n in numbers]
    build = rng.choice([plain, plain, plain, sections, canvas_groups, *SYSTEMS])
    files = build(uploads) if build in SYSTEMS else build(uploads, rng)
    outer = rng.choice(["", "", "submissions/", "hw3/"])
    strays = rng.sample(STRAYS, rng.randrange(3))
    files |= dict.fromkeys(strays, "")
    return uploads, {outer + path: data for path, data in files.items()}, strays, build


def collected(path, build):
    """As staff would: a refusal must name the option that then reads the class."""
    try:
        return collect(path, EXPECTED)
    except UsageError as error:
        layout = "sections" if build is sections else "canvas"
        assert f"--layout {layout}" in str(error)
        return collect(path, EXPECTED, layout)


def authors(handin):
    code = b"".join(handin.load().contents.values())
    return {int(number) for number in re.findall(rb"by (\d+)", code)}


@pytest.mark.parametrize("seed", range(10))
def test_everyone_is_graded_once_on_their_own_files(tmp_path, seed):
    rng = random.Random(seed)
    for round in range(30):
        uploads, files, strays, build = random_class(rng)
        (folder := tmp_path / str(round)).mkdir()
        path = write(folder / rng.choice(["class", "class.zip"]), files)
        handins, left_out = collected(path, build)
        owners = [authors(handin) for handin in handins]
        assert sorted(map(sorted, owners)) == sorted([one.number] for one in uploads), files
        assert {one.name.rpartition("/")[2] for one in left_out} == set(strays), files
        assert all(b"by" in handin.load().contents["agent.py"] for handin in handins), files

        roster = "login,name,email\n" + "".join(f"{u.login},{u.name},{u.email}\n" for u in uploads)
        sheet = write(folder, {"roster.csv": roster}) / "roster.csv"
        course = load_course([handin.student for handin in handins], roster=sheet)
        for student, (number,) in zip(course.students, owners, strict=True):
            is_matched = student.email == Upload(number).email
            assert is_matched or (not student.email and student.id in course.unmatched), files
        assert len(course.missing) == len(course.unmatched)
