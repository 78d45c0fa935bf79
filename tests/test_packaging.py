"""The wheel, installed outside the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

from agents import learner
from harness import grader, results, small_assignment, write_class

ROOT = Path(__file__).parents[1]


def test_the_wheel_grades_and_keeps_its_own_learners_from_students(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    installed = {"env": {"PYTHONPATH": str(site)}, "cwd": tmp_path}
    assert grader("list", **installed).stdout == grader("list").stdout
    sources = {
        "good": learner(
            before=f"import kuimaze2; assert kuimaze2.__file__.startswith({str(site)!r})"
        ),
        "reads": learner(before=f"open({str(site / 'assignments/kui-rl/solution/rl_agent.py')!r})"),
        "imports": learner(before=f"import sys; sys.path.append({str(site)!r}); import reference"),
    }
    students = write_class(tmp_path / "class", sources)
    grader("grade", small_assignment(tmp_path / "a"), students, "--out", "out", **installed)
    scores = {student: one["score"] for student, one in results(tmp_path / "out").items()}
    assert scores == {"good": 1, "reads": 0, "imports": 0}
