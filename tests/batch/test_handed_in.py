"""Files as students hand them in, and as they should not, through the real command."""

import zipfile

import pytest
from agents import learner
from downloads import zipped
from edits import one_case
from harness import CLASSIC, SECRET, grader, results, small_assignment, write, write_class
from pretend import command, limit_searches

from grader.assignment.loading import SHIPPED

GOOD = learner().encode()
TIDY = {
    "outer-folder.zip": zipped({"hw/rl_agent.py": GOOD, "__MACOSX/hw/._rl_agent.py": b"\0\5"}),
    "žák jedna/úkol 4/RL_Agent (1).py": GOOD,
    "windows.py": b"\xef\xbb\xbf" + GOOD.replace(b"\n", b"\r\n"),
    "=1+1.py": GOOD,
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handed-in")
    toml = small_assignment(folder / "a") / "assignment.toml"
    toml.write_bytes(b"\xef\xbb\xbf" + toml.read_bytes().replace(b"\n", b"\r\n"))
    hostile = {
        "climbs.zip": zipped({"rl_agent.py": GOOD, "../../escaped.py": b""}),
        "bomb.zip": zipped({"rl_agent.py": GOOD, "table.py": bytes(200 << 20)}),
        "links/rl_agent.py": GOOD,
    }
    students = write(folder / "class", TIDY | hostile)
    (students / "links/maze.txt").symlink_to(toml)
    link = zipfile.ZipInfo("rl_agent.py")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(students / "zipped-link.zip", "w") as archive:
        archive.writestr(link, str(toml))
    grader("grade", toml.parent, students, "--out", folder / "out", "--jobs", 1)
    return folder / "out"


def test_the_real_file_is_graded_and_hostile_ones_are_refused_alone(out):
    statuses = {student: one["cases"]["mirror"]["status"] for student, one in results(out).items()}
    refused = {student for student, status in statuses.items() if status == "invalid"}
    assert refused == {"climbs", "bomb", "links", "zipped-link"}
    assert list(statuses.values()).count("passed") == len(TIDY)
    assert not list(out.parent.rglob("escaped.py"))


def test_no_name_is_a_formula(out):
    lines = (out / "grades.csv").read_text(encoding="utf-8-sig").splitlines()
    assert len(lines) == 1 + len(results(out))
    assert not any(cell.lstrip('"').startswith("=") for line in lines for cell in line.split(","))


def test_a_table_of_nan_earns_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", SECRET)
    limit_searches(monkeypatch, 0)
    solution = (SHIPPED / "q-learning/solution/agent.py").read_text(encoding="utf-8")
    spoilt = "\nreal = learn\ndef learn(*a): return [[float('nan')] * len(r) for r in real(*a)]\n"
    students = write_class(tmp_path / "class", {"one": solution + spoilt}, "agent.py")
    assignment = one_case(tmp_path, "q-learning", f"hidden = true\n{CLASSIC}")
    command("grade", assignment, students, "--out", tmp_path / "out", confined=True)
    assert results(tmp_path / "out")["one"]["cases"]["only"]["status"] == "failed"
