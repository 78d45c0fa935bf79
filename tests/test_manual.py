"""The manual's commands and links. The tutorial has its own test, and CI runs `run.py test`."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import homework
import pytest
from harness import CLASSIC, KUI_SOLUTION, grader, results, write
from notebooks import notebook

from grader.assignment.loading import load
from grader.authoring.copies import public_copy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SMALL = f"""title = "Small"
interface = "kui-rl"
[[maze]]
name = "classic"
{CLASSIC}
[[maze]]
name = "tiny"
hidden = true
generate = {{ height = 4, width = 4 }}
"""


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    lines = (shlex.split(line, comments=True) for line in "".join(blocks).splitlines())
    return [words[1:] for words in lines if words[:1] == ["grader"]]


def test_the_readme_leads_from_a_solution_to_grades(tmp_path):
    solution = notebook(homework.RIGHT["q-learning"].replace(", more)", ")"))
    names = ("solution.ipynb", "homework.ipynb", "hand-ins/student-a.ipynb")
    write(tmp_path, dict.fromkeys(names, solution))
    for arguments in commands("README.md"):
        grader(*arguments, cwd=tmp_path)
    (graded,) = results(tmp_path / "results").values()
    assert graded["score"] == graded["max_score"] > 0


def test_the_commands_run(tmp_path):
    write(
        tmp_path,
        dict.fromkeys(
            ("rl_agent.py", "submissions/student-a.py", "late/student-b.py"), KUI_SOLUTION
        ),
    )
    small = write(tmp_path / "small", {"assignment.toml": SMALL})
    handout = write(
        tmp_path / "handout", {"rl_agent.py": KUI_SOLUTION, **public_copy(load(str(small)))}
    )
    for page in ("docs/students.md", "docs/grading.md", "docs/regrading.md"):
        assert commands(page)
        for arguments in commands(page):
            grader(*arguments, cwd=handout if "students" in page else tmp_path)
    for made in (
        "results/feedback/student-a.html",
        "handout/feedback/feedback.html",
    ):
        assert (tmp_path / made).exists()


@pytest.mark.skipif(Path(sys.prefix) != ROOT / ".venv", reason="not run through run.py")
def test_run_py_reaches_the_demo(tmp_path):
    command = [sys.executable, ROOT / "run.py", "demo", "--help"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "example class" in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)"#]+)', page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
