"""From a learning system's download to its gradebook, through the command."""

import csv
import json
import re
import zipfile
from xml.etree import ElementTree

import downloads
import pytest
from downloads import Upload
from harness import CLASSIC, grader, write
from markupsafe import Markup
from notebooks import notebook

from grader.assignment.loading import SHIPPED

Q_LEARNING, SARSA, STARTER = (
    (SHIPPED / folder / "agent.py").read_text(encoding="utf-8")
    for folder in ("q-learning/solution", "sarsa/solution", "q-learning/starter")
)
PLOTS_AND_SAVES = "import matplotlib.pyplot as plt\n" + Q_LEARNING.replace(
    "    return q\n",
    '    np.save("q.npy", q)\n    plt.plot(q[0])\n    plt.savefig("q.png")\n    return q\n',
)
MAZE = f'[[maze]]\nname = "classic"\nhidden = true\n{CLASSIC}'
PARTS = """
[[part]]
name = "off-policy"
interface = "q-learning"
file = "agent.py"

[[part]]
name = "on-policy"
interface = "sarsa"
file = "sarsa.py"
"""


def column(path, heading):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[heading] for row in csv.DictReader(file)]


def test_a_mixed_class_is_accounted_for_from_download_to_export(tmp_path):
    people = [
        Upload(1, {"agent.py": Q_LEARNING, "notes.py": ""}, group="Team_1"),
        Upload(2, group="Team_1"),
        Upload(3, {"agent.py": STARTER, "agent_final.py": Q_LEARNING}, group="Team 2"),
        Upload(4, group="Team 2"),
        Upload(5, {"agent-1.py": PLOTS_AND_SAVES}),
        Upload(6, {"agent.py": STARTER}),
        Upload(7),
        Upload(8),
    ]
    downloads.write(tmp_path / "submissions.zip", downloads.canvas(people) | {"scan.pdf": ""})
    files = {
        "course/assignment.toml": f'title = "Maze"\ninterface = "q-learning"\n{MAZE}',
        "gradebook.csv": downloads.canvas_gradebook(people, points=1),
        "groups.csv": downloads.canvas_groups(people),
        "student_7.ipynb": notebook(Q_LEARNING),
    }
    write(tmp_path, files)

    def run(command):
        return " ".join(grader(*command.split(), cwd=tmp_path, searches=False).stdout.split())

    said = run("grade course submissions.zip --out out --jobs 1 --roster gradebook.csv")
    assert "scan.pdf" in said and "`team-1-5001`, `team2-5003` may be the work of groups" in said
    run("grade course student_7.ipynb --out out --jobs 1 --roster groups.csv")
    results = json.loads((tmp_path / "out/results.json").read_bytes())
    assert [one["name"] for one in results["left_out"]] == ["scan.pdf"]
    assert (results["missing"], results["unmatched"]) == (["Eight, Student (student_8)"], [])
    assert "agent_final.py" in (tmp_path / "out/feedback/team2-5003.html").read_text("utf-8")

    said = run("export canvas out --gradebook gradebook.csv")
    assert said.endswith("for 7 students. Left out 1: Eight, Student (student_8): no submission")
    grades = column(tmp_path / "out/exports/canvas.csv", "Maze (12)")
    assert grades[2:10] == ["1", "1", "1", "1", "1", "0", "1", ""]
    assert "for 7 students" in run("export mail out --domain example.edu")


@pytest.fixture(scope="module")
def two_parts(tmp_path_factory):
    """A graded class of a whole hand-in, a half-done one, and a copy of the first."""
    root, whole = tmp_path_factory.mktemp("parts"), {"agent.py": Q_LEARNING, "sarsa.py": SARSA}
    people = [Upload(1, whole), Upload(2, {"sarsa.py": SARSA}), Upload(3, whole)]
    downloads.write(root / "class.zip", downloads.moodle(people))
    files = {
        "course/assignment.toml": f'title = "Maze"\n{PARTS}\n{MAZE}',
        "worksheet.csv": downloads.moodle_worksheet(people, points=2),
        "gradebook.csv": downloads.canvas_gradebook(people, points=2),
    }
    options = ("--out", "out", "--jobs", 1, "--roster", "worksheet.csv")
    grader("grade", "course", "class.zip", *options, cwd=write(root, files))
    return root


def test_parts_fill_one_column_of_each_gradebook(two_parts):
    grader("export", "moodle", "out", "--worksheet", "worksheet.csv", cwd=two_parts)
    grader("export", "canvas", "out", "--gradebook", "gradebook.csv", cwd=two_parts)
    exports = two_parts / "out/exports"
    assert column(exports / "moodle.csv", "Grade") == ["2", "1", "2"]
    assert column(exports / "canvas.csv", "Maze (12)")[2:5] == ["2", "1", "2"]
    assert len(zipfile.ZipFile(exports / "moodle-feedback.zip").namelist()) == 3


def test_each_part_keeps_its_own_cases(two_parts):
    assert column(two_parts / "out/grades.csv", "off-policy/classic") == ["1", "1", "0"]
    grader("export", "junit", "out", cwd=two_parts)
    suite = ElementTree.parse(two_parts / "out/exports/junit.xml").find("testsuite")
    assert [case.get("name") for case in suite] == ["off-policy/classic", "on-policy/classic"]


def test_staff_see_a_real_fix_in_place_and_can_list_the_near_misses(tmp_path):
    public = MAZE.replace("classic", "public").replace("hidden = true", "")
    files = {
        "course/assignment.toml": f'title = "Maze"\ninterface = "q-learning"\n{public}\n{MAZE}',
        "slip.ipynb": notebook("# Homework", Q_LEARNING.replace("] += alpha", "] = alpha")),
    }
    grader("grade", "course", "slip.ipynb", "--out", "out", "--jobs", 1, cwd=write(tmp_path, files))
    page = (tmp_path / "out/staff/slip.html").read_text("utf-8")
    code = page[page.index('<section id="code">') :]
    old, new, remark = re.search(
        r'<del>(.*?)</del>\s*<ins>(.*?)</ins>\s*<span class="remark(.*?)</b>', code, re.S
    ).groups()
    assert "q[state, action] = alpha" in Markup(old).striptags()
    assert "q[state, action] += alpha" in Markup(new).striptags()
    assert "replaces the old value" in remark
    assert "show=near-miss" in (tmp_path / "out/staff/class.js").read_text("utf-8")
    shown = grader("explain", "out", "slip", "--no-rerun", cwd=tmp_path).stdout
    assert re.search(r"\| \+ +q\[state, action\] \+= alpha", shown)
