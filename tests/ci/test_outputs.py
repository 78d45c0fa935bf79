import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml
from harness import KUI_SOLUTION, grader, small_assignment, write
from markdown_it import MarkdownIt

from grader.assignment.loading import load
from grader.authoring.copies import public_copy
from grader.authoring.scripts import workflows
from grader.ci import classroom50
from grader.cli import main

NOISY = """\
def learn_policy(env):
    print("::error::printed\\n##[error]printed\\x00\\x1b[2J")
    raise ValueError("100%\\n::warning::raised\\r<script>```\\x00")
"""


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = small_assignment(tmp_path_factory.mktemp("repository"))
    write(folder, {"a,b/rl_agent.py": NOISY, "summary.md": "earlier\n"})
    options = ["--junit", "junit.xml", "--github", "--classroom50", "result.json", "--out", "out"]
    env = {"GITHUB_STEP_SUMMARY": str(folder / "summary.md"), "CLASSROOM": "rl"}
    return folder, grader("check", ".", "a,b", *options, cwd=folder, env=env, expect=1).stdout


def test_junit_parses_whatever_was_printed(checked):
    root = ElementTree.parse(checked[0] / "junit.xml").getroot()
    (case,) = root.iter("testcase")
    assert (root.get("failures"), case.get("classname"), case.get("name")) == (
        "1",
        "Small",
        "classic",
    )
    assert "rl_agent.py, line 3" in case.find("failure").text


def test_junit_can_be_exported_from_results(checked):
    grader("export", "junit", checked[0] / "out")
    root = ElementTree.parse(checked[0] / "out" / "exports" / "junit.xml").getroot()
    assert "ValueError" in root.find("testsuite/testcase/failure").text


def test_the_only_workflow_command_is_our_annotation(checked):
    (command,) = [line for line in checked[1].splitlines() if line.lstrip().startswith("::")]
    assert command.startswith("::error title=") and ",file=a%2Cb/rl_agent.py,line=3::" in command
    assert "100%25%0A::warning::raised" in command
    assert "##[" not in checked[1]


def test_the_summary_is_appended_and_quotes_the_submission_as_code(checked):
    text = (checked[0] / "summary.md").read_text(encoding="utf-8")
    page = MarkdownIt("commonmark").enable("table").render(text)
    assert text.startswith("earlier\n") and "<td>Crashed</td>" in page
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_classroom50_gets_integers(checked):
    result = json.loads((checked[0] / "result.json").read_text())
    assert (result["schema"], result["classroom"]) == ("classroom50/result/v1", "rl")
    assert result["tests"] == [
        {"test-name": "classic", "passed": False, "score": 0, "max-score": 1},
        {"test-name": "practice cases", "passed": False, "score": 0, "max-score": 1},
    ]
    assert json.dumps([result["score"], result["max-score"]]) == "[0, 2]"


def test_the_classroom50_bundle_is_public(tmp_path):
    files = classroom50.bundle(load(str(small_assignment(tmp_path))), "https://example.edu/g.whl")
    assert set(files) == {"autograder.py", "assignment.toml", "requirements.txt"}
    assert b"G..." not in files["assignment.toml"]
    compile(files["autograder.py"], "autograder.py", "exec")


@pytest.mark.parametrize("name", ["check", "validate"])
def test_workflows_call_the_grader_with_options_that_exist(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    github, gitlab = map(yaml.safe_load, workflows(name).values())
    steps = [step["run"] for step in github["jobs"][name]["steps"] if "run" in step]
    for install, call in (steps, gitlab[name]["script"]):
        assert install == "pip install -r requirements.txt"
        assert call.split()[:2] == ["grader", name]
        main.get_command(None, name).make_context(name, call.split()[2:])


def run_pytest(folder, *options, expect):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:hypothesispytest", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


def test_pytest_in_a_handout_runs_the_public_and_practice_cases(tmp_path):
    copy = public_copy(load(str(small_assignment(tmp_path / "course"))))
    for name, source in {"good": KUI_SOLUTION, "bad": NOISY}.items():
        write(tmp_path / name, {**copy, "rl_agent.py": source})
    output = run_pytest(tmp_path, expect=1)
    assert "good/assignment.toml::classic PASSED" in output
    assert "bad/assignment.toml::classic FAILED" in output and "rl_agent.py, line 3" in output
    assert "good/assignment.toml::practice-mirror PASSED" in output
    assert (
        "bad/assignment.toml::practice-mirror SKIPPED" in output and "collected 4 items" in output
    )


def test_pytest_in_a_course_validates(tmp_path):
    files = {"starter/rl_agent.py": KUI_SOLUTION, "examples.toml": "", "examples/.keep": ""}
    grader("rotate", write(small_assignment(tmp_path), files))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("GRADER_SECRET", raising=False)
        output = run_pytest(tmp_path, "--maze-seeds", "1", expect=1)
    assert "::solution PASSED" in output and "::starter FAILED" in output


def test_an_unrelated_pytest_run_loads_nothing_more(tmp_path):
    test = """
        import sys
        def test_modules():
            loaded = {name for name in sys.modules if name.startswith(("grader", "numpy"))}
            assert loaded == {"grader", "grader.ci", "grader.ci.pytest_plugin"}
    """
    assert "1 passed" in run_pytest(write(tmp_path, {"test_other.py": test}), expect=0)
