"""Several entry files, notebooks in their place, and starters that were left as they came."""

import json

import pytest
from downloads import write, zipped

from grader.core.errors import Refusal
from grader.intake.expected import Expected
from grader.intake.submission import read_submission

STARTER, MINE, HELPER = b"def learn():\n    ...\n", b"def learn():\n    return 1\n", b"size = 1\n"
PLAN = b"def plan():\n    return 2\n"
ONE = Expected(("agent.py",), {"agent.py": STARTER, "world.py": b"class World: ..."})
TWO = Expected(("agent.py", "plan.py"), {"agent.py": STARTER, "plan.py": b"def plan(): ..."})


def notebook(code):
    cell = {"cell_type": "code", "source": code.decode(), "metadata": {}, "outputs": []}
    cells = [cell | {"execution_count": None}]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).encode()


@pytest.fixture
def take(tmp_path):
    return lambda files, wanted=ONE: read_submission(write(tmp_path / "work", files), wanted)


@pytest.mark.parametrize(
    "files",
    [
        {"agent.py": MINE, "plan.py": PLAN},
        {"one/Agent (1).py": MINE, "two/plan-2.py": PLAN},
        {"agent.py": MINE, "rest.zip": zipped({"plan.py": PLAN})},
        {"part1.py": MINE, "part2.py": PLAN},
    ],
)
def test_each_entry_file_is_found(take, files):
    assert take(files, TWO).contents == {"agent.py": MINE, "plan.py": PLAN}


@pytest.mark.parametrize("wanted", [TWO, Expected(TWO.entries)])
def test_one_entry_file_is_enough_and_never_stands_in_for_another(take, wanted):
    files = take({"plan.py": PLAN, "helper.py": HELPER}, wanted)
    assert (files.entry, set(files.contents)) == ("plan.py", {"plan.py", "helper.py"})
    assert "Found no agent.py" in files.notes[0]


def test_a_bare_file_is_the_entry_that_it_is_named_for(tmp_path):
    path = write(tmp_path, {"plan (1).py": PLAN}) / "plan (1).py"
    assert read_submission(path, TWO).contents == {"plan.py": PLAN}


def test_without_any_entry_file_all_are_named(take):
    with pytest.raises(Refusal, match=r"no agent\.py.*no plan\.py"):
        take({"helper.py": HELPER}, TWO)


@pytest.mark.parametrize(
    ("name", "beside"),
    [
        ("agent.ipynb", {}),
        ("hw/Agent (2).ipynb", {"hw/helper.py": HELPER}),
        ("Copy of homework.ipynb", {"helper.py": HELPER, "world.py": HELPER}),
        ("agent.ipynb", {"agent.py": STARTER}),
        ("agent.ipynb", {"data.zip": b"broken"}),
    ],
)
def test_a_notebook_is_graded_as_the_entry_file(take, name, beside):
    files = take({name: notebook(MINE)} | beside)
    assert b"return 1" in files.contents["agent.py"]
    assert b"nbformat" not in files.contents["agent.py"]
    assert files.origins == {"agent.py": name.removeprefix("hw/")}


def test_a_module_beats_its_notebook_and_the_student_is_told(take):
    files = take({"agent.py": MINE, "agent.ipynb": b"not even JSON"})
    assert files.contents == {"agent.py": MINE}
    assert files.notes == ("Graded `agent.py` and not `agent.ipynb`.",)


@pytest.mark.parametrize(
    "starter",
    [
        STARTER,
        b"\xef\xbb\xbf" + STARTER.replace(b"\n", b" \r\n"),
        b'"""Mine."""\n# Name\n' + STARTER,
    ],
)
@pytest.mark.parametrize("own", ["agent_final.py", "agent (1).py", "src/agent.py"])
def test_own_work_beats_the_untouched_starter(take, starter, own):
    files = take({"agent.py": starter, own: MINE, "helper.py": HELPER})
    assert files.contents["agent.py"] == MINE
    assert f"Graded `{own}`, because `agent.py` is the starter, unchanged." in files.notes


def test_a_helper_does_not_replace_the_untouched_starter(take):
    assert take({"agent.py": STARTER, "helper.py": HELPER}).contents["agent.py"] == STARTER


def test_two_files_of_own_work_are_named(take):
    with pytest.raises(Refusal, match=r"`v1\.py`, `v2\.py`"):
        take({"agent.py": STARTER, "v1.py": MINE, "v2.py": MINE + HELPER})


def test_the_file_that_defines_what_the_starter_does_is_the_entry(take):
    files = take({"my_agent.py": MINE, "helper.py": HELPER})
    assert files.contents == {"agent.py": MINE, "helper.py": HELPER}


def test_another_version_is_named_unless_it_is_imported(take):
    files = take({"agent.py": b"import base\n" + MINE, "base.py": MINE, "agent_final.py": MINE})
    assert files.notes == ("Graded `agent.py` and not `agent_final.py`.",)


@pytest.mark.parametrize("name", ["Lab 2.1.ipynb", "Lab_2.1 (1).ipynb", "lab+2.1-3.ipynb"])
def test_an_entry_may_have_spaces_and_dots_in_its_name(take, name):
    files = take({name: notebook(MINE), "Lab 3.ipynb": notebook(PLAN)}, Expected(("Lab 2.1.py",)))
    assert MINE.strip() in files.contents["Lab 2.1.py"]


PACKAGE = Expected(("course/one/agents.py", "course/two/agents.py"))


@pytest.mark.parametrize("top", ["course/", "upload/course/"])
def test_entries_in_a_package_are_told_apart_by_their_folders(take, top):
    handed_in = {"one/agents.py": MINE, "two/agents.py": PLAN, "helper.py": HELPER}
    files = take({top + path: code for path, code in handed_in.items()}, PACKAGE)
    assert files.contents == {f"course/{path}": code for path, code in handed_in.items()}
    assert files.notes == ()


def test_one_folder_of_a_package_does_not_stand_in_for_another(take):
    files = take({"two/agents.py": PLAN, "two/helper.py": HELPER}, PACKAGE)
    assert files.contents == {"course/two/agents.py": PLAN, "course/two/helper.py": HELPER}
