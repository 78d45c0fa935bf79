"""Every shipped assignment, through the real commands. benchmarks/shipped.py is the full size."""

import shutil

import pytest
from harness import SECRET, grader
from pretend import command, limit_searches
from shipped_examples import assert_as_expected, expectations, shortened

from grader.assignment.loading import shipped_names
from grader.assignment.materials import examples_in
from grader.sandbox import trial

TEACHING_ORDER = """
    kui-mdp td-evaluation model-based q-learning sarsa lake-and-cliff kui-rl exploration dyna-q
    linear-values approximate-q forager
""".split()
SEARCHED = ("kui-mdp", "q-learning", "td-evaluation")
"""The first buggy example of each is searched for a fix, which takes seconds."""


@pytest.fixture(autouse=True)
def with_the_secret(monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", SECRET)


def test_list_is_in_teaching_order():
    assert [line.split()[0] for line in grader("list").stdout.splitlines()] == TEACHING_ORDER


@pytest.mark.parametrize("name", shipped_names())
def test_each_example_gets_what_it_should(tmp_path, monkeypatch, name):
    limit_searches(monkeypatch, int(name in SEARCHED))
    assignment, students = shortened(name, tmp_path / name), expectations(name)
    examples = examples_in(assignment / "examples")
    if students.pop("hangs", None):
        shutil.rmtree(examples["hangs"])
    command("grade", assignment, assignment / "examples", "--out", tmp_path / "out")
    assert_as_expected(name, tmp_path / "out", students)


def test_the_example_that_hangs_runs_out_of_time(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "GRACE_SECONDS", 0.1)
    assignment = shortened("kui-rl", tmp_path / "kui-rl", seconds=0.5)
    shutil.copytree(assignment / "examples" / "hangs", tmp_path / "class" / "hangs")
    command("grade", assignment, tmp_path / "class", "--out", tmp_path / "out")
    assert_as_expected("kui-rl", tmp_path / "out", ["hangs"])
