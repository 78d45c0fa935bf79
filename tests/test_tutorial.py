"""The whole road, for Canvas and for Moodle, by running the commands of docs/tutorial.md."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from datetime import datetime
from pathlib import Path

import downloads
import pytest
import tomli_w
from downloads import Upload
from harness import KUI_SOLUTION, grader, results

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the tutorial is written for sh")

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")
STEPS = dict(re.findall(r"(?ms)^## (\d)\.(.*?)(?=^## )", PAGE))
UPLOADS = [
    Upload(1, {"rl_agent.py": KUI_SOLUTION}),
    Upload(2, {"rl_agent.py": KUI_SOLUTION}, datetime(2027, 3, 16, 9, 30), late=True),
    Upload(3, {"rl_agent.py": "def learn_policy(env:"}),
    Upload(4),
]


def follow(steps, folder, system=""):
    """Run these steps' blocks, but for those marked for another system."""
    blocks = re.findall(r"(?ms)^```sh\n(?:# (\w+)\n)?(.*?)^```", "".join(map(STEPS.get, steps)))
    script = "".join(block for mark, block in blocks if mark in ("", system))
    pieces = filter(str.strip, re.split(r"(?m)^(grader .*)$", script))
    return "".join(run(piece, folder) for piece in pieces)


def run(piece, folder):
    """One `grader` command, or the shell's lines between two."""
    if piece.startswith("grader "):
        return grader(*shlex.split(piece, comments=True)[1:], cwd=folder).stdout
    return subprocess.check_output(["sh", "-ec", piece], cwd=folder, encoding="utf-8")


def scores(folder):
    graded = results(folder / "results").values()
    return {one["student"]["lms_id"]: one["score"] for one in graded}


def column(path, key, value):
    with path.open(encoding="utf-8-sig") as file:
        return {row[key]: row[value] for row in csv.DictReader(file)}


def keep_two_mazes(path):
    """They are quicker than all eight, and are worth as much."""
    settings = tomllib.loads(path.read_text(encoding="utf-8"))
    mazes = {maze["name"]: maze for maze in settings["maze"]}
    settings["maze"] = [mazes["ledge"], mazes["medium"] | {"points": 5}]
    path.write_text(tomli_w.dumps(settings), encoding="utf-8")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    follow("1", folder)
    keep_two_mazes(folder / "maze" / "assignment.toml")
    output = follow("23", folder)
    assert "The assignment is fair." in output
    assert re.search(r"\b([1-9]\d*) of \1 cases passed", output)
    return folder


def graded_and_returned(released, folder, system):
    shutil.copytree(released, folder, dirs_exist_ok=True)
    follow("4", folder, system)
    assert scores(folder) == {"5001": 5, "5002": 4, "5003": 0}
    follow("56", folder, system)
    assert scores(folder) == {"5001": 5, "5002": 5, "5003": 0}
    assert column(folder / "results" / "changes.csv", "old_score", "new_score") == {"4": "5"}
    return folder / "results" / "exports"


def test_the_road_for_canvas(released, tmp_path):
    downloads.write(tmp_path / "submissions.zip", downloads.canvas(UPLOADS))
    (tmp_path / "gradebook.csv").write_text(downloads.canvas_gradebook(UPLOADS, points=5))
    exports = graded_and_returned(released, tmp_path, "Canvas")
    grades = column(exports / "canvas.csv", "ID", "Maze (12)")
    assert [grades[upload.lms_id] for upload in UPLOADS] == ["5", "5", "0", ""]


def test_the_road_for_moodle(released, tmp_path):
    downloads.write(tmp_path / "submissions.zip", downloads.moodle(UPLOADS))
    (tmp_path / "worksheet.csv").write_text(downloads.moodle_worksheet(UPLOADS, points=5))
    exports = graded_and_returned(released, tmp_path, "Moodle")
    assert [*column(exports / "moodle.csv", "Identifier", "Grade").values()] == ["5", "5", "0", ""]
    with zipfile.ZipFile(exports / "moodle-feedback.zip") as feedback:
        page = feedback.read("Student Two_5002_assignsubmission_file_/feedback.html")
    assert b"Agreed in advance." in page
