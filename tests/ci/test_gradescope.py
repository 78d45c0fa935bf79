import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
from harness import (
    CLASSIC,
    KUI_SOLUTION,
    SECRET,
    environment,
    grader,
    results,
    small_assignment,
    write,
)

from grader.assignment.loading import SHIPPED, load
from grader.ci import gradescope
from grader.core.errors import UsageError
from grader.reports import words

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

ADDRESS = "https://example.edu/grader.whl"
TELLS = """
def learn_policy(env):
    print("marker" + "-printed-" + str(env.reset()[0]))
    raise ValueError("marker" + "-raised-" + str(env.reset()[0]))
"""


@pytest.fixture(autouse=True)
def with_the_secret(monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", SECRET)


def container(root, archive, source, **metadata):
    """Lay `root` out like /autograder. This Python stands in for the one that setup.sh makes."""
    zipfile.ZipFile(archive).extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    python = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'
    files = {"submission/rl_agent.py": source, "submission_metadata.json": json.dumps(metadata)}
    write(root, {"venv/bin/python": python, **files})
    for name in ("run_autograder", "venv/bin/python"):
        (root / name).chmod(0o755)
    return root


def built(folder, minutes=10, **options):
    assignment = load(str(small_assignment(folder / "course", **options)))
    return io.BytesIO(gradescope.autograder(assignment, ADDRESS, minutes))


def run(root, **env):
    env = environment(GRADER_SECRET=None, **env)
    subprocess.run(["./run_autograder"], cwd=root, env=env, check=True, timeout=120)
    document = json.loads((root / "results" / "results.json").read_text())
    return document | {"tests": {test["name"]: test for test in document["tests"]}}


def test_it_gives_the_grade_that_grade_does(tmp_path):
    table = '[[maze]]\nname = "made"\nhidden = true\ngenerate = { height = 4, width = 5 }'
    course, archive = small_assignment(tmp_path / "course", tables=table), tmp_path / "a.zip"
    grader("gradescope", course, "--out", archive)
    modes = {one.filename: one.external_attr >> 16 for one in zipfile.ZipFile(archive).infolist()}
    assert modes["setup.sh"] == modes["run_autograder"] == 0o100755

    hasty = KUI_SOLUTION.replace("= 19.0", "= 0.01")
    document = run(container(tmp_path / "root", archive, hasty))
    students = write(tmp_path / "class", {"a/rl_agent.py": hasty})
    grader("grade", course, students, "--out", tmp_path / "out", "--jobs", 1)
    expected = results(tmp_path / "out")["a"]
    assert document["score"] == expected["score"] and document["extra_data"]["complete"]
    for name, case in expected["cases"].items():
        test = document["tests"][name]
        assert test["visibility"] == ("after_published" if case["hidden"] else "visible")
        assert test["score"] == case["points"]
        assert test["output"].startswith(words.STATUSES[case["status"]])


def test_what_a_hidden_run_wrote_is_never_shown(tmp_path):
    text = json.dumps(run(container(tmp_path / "root", built(tmp_path), TELLS)))
    assert "marker-printed-0" in text and "marker-raised-0" in text
    assert "marker-printed-3" not in text and "marker-raised-3" not in text


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="a chroot needs root")
def test_as_root_without_landlock_the_secret_is_out_of_reach(tmp_path):
    root = tmp_path / "root"
    path = root / "source" / "assignment" / ".grader-secret"
    source = f"import os\nassert os.getuid() and not os.path.exists({str(path)!r})\n{KUI_SOLUTION}"
    document = run(container(root, built(tmp_path), source), GRADER_SANDBOX="landlock-0")
    assert document["score"] == 1 and path.exists()


def test_a_hanging_submission_keeps_what_it_had_earned(tmp_path):
    table = '[[maze]]\nname = "wide"\nhidden = true\ngenerate = { height = 3, width = 6 }'
    hang = "        if len(self.q_table) > 11:\n            Event().wait()\n        started ="
    hanging = KUI_SOLUTION.replace("        started =", hang)
    source = f"from threading import Event\n{hanging}"
    archive = built(tmp_path, minutes=0.3, tables=table)
    document = run(container(tmp_path / "root", archive, source))
    assert document["score"] == 1 and not document["extra_data"]["complete"]
    assert document["tests"]["wide"]["output"].startswith("Not run")


@pytest.mark.parametrize("fault", ["no python", "no secret", "killed halfway"])
def test_a_fault_leaves_no_score(tmp_path, fault):
    root = container(tmp_path / "root", built(tmp_path), KUI_SOLUTION)
    python, result = root / "venv/bin/python", root / "results/results.json"
    if fault == "killed halfway":
        python.write_text(f"#!/bin/sh\necho '{{\"score\": 0}}' > {result}\nkill -9 $$")
    else:
        (python if fault == "no python" else root / "source/assignment/.grader-secret").unlink()
    env = environment(GRADER_SECRET=None)
    ran = subprocess.run(["./run_autograder"], cwd=root, env=env, capture_output=True, timeout=120)
    assert b"has no score" in ran.stdout and not result.exists()


@pytest.mark.parametrize(("own_due", "score"), [("01", 0.8), ("02", 0.9)])
def test_lateness_counts_from_the_upload_and_respects_extensions(tmp_path, own_due, score):
    deadline = "[deadline]\ndue = 2027-03-01T23:59:00Z\npercent_per_day = 10"
    metadata = {
        "created_at": "2027-03-03T04:00:00.123456-08:00",
        "assignment": {"due_date": "2027-03-01T15:59:00.000000-08:00"},
        "users": [{"assignment": {"due_date": f"2027-03-{own_due}T15:59:00.000000-08:00"}}],
    }
    root = container(tmp_path / "root", built(tmp_path, tables=deadline), KUI_SOLUTION, **metadata)
    assert run(root)["score"] == score


def test_it_needs_a_secret(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_SECRET")
    with pytest.raises(UsageError, match="has no secret"):
        built(tmp_path)


def test_parts_give_one_score_and_a_missing_one_costs_only_its_own(tmp_path):
    part = '[[part]]\nname = "{}"\ninterface = "q-learning"\nfile = "{}.py"\n'
    parts = part.format("done", "rl_agent") + part.format("absent", "other")
    settings = f'title = "Two"\n{parts}[[maze]]\nname = "classic"\nhidden = true\n{CLASSIC}'
    assignment = load(str(write(tmp_path / "course", {"assignment.toml": settings})))
    source = (SHIPPED / "q-learning/solution/agent.py").read_text(encoding="utf-8")
    archive = io.BytesIO(gradescope.autograder(assignment, ADDRESS, 10))
    document = run(container(tmp_path / "root", archive, source))
    scores = {name: test["score"] for name, test in document["tests"].items()}
    assert (document["score"], scores) == (1, {"done/classic": 1, "absent/classic": 0})
