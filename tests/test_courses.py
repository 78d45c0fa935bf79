"""Homework in the style of public courses, graded through the real command.

Each folder of `courses/` is an assignment with a right hand-in, two buggy ones and their labels in
`expected.toml`. A model wrote them from descriptions of the courses; none is a student's work.
"""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w
from harness import codes, grader, write

FOLDER = Path(__file__).parent / "courses"
COURSES = sorted(path.parent.name for path in FOLDER.glob("*/assignment.toml"))


def with_hidden_cases(folder, copy):
    """A copy of the assignment with no public case, which spares the search for a fix."""
    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("hand-ins"))
    settings = tomllib.loads((folder / "assignment.toml").read_text(encoding="utf-8"))
    settings["maze"] = [case | {"hidden": True} for case in settings["maze"]]
    return write(copy, {"assignment.toml": tomli_w.dumps(settings)})


def parts_losing_points(submission):
    return {case["part"] for case in submission["cases"] if case["points"] < case["max_points"]}


def codes_by_part(submission):
    found = {}
    for case in submission["cases"]:
        for code in codes(case):
            found.setdefault(case["part"], set()).add(code)
    return found


@pytest.mark.parametrize("course", COURSES)
def test_only_the_faulty_parts_lose_points_and_their_cause_is_named(course, tmp_path):
    folder = FOLDER / course
    expected = tomllib.loads((folder / "expected.toml").read_text(encoding="utf-8"))
    assignment = with_hidden_cases(folder, tmp_path / "assignment")

    grader("grade", assignment, folder / "hand-ins", "--out", tmp_path / "out", "--jobs", 1)

    loaded = json.loads((tmp_path / "out" / "results.json").read_text(encoding="utf-8"))
    graded = {submission["id"]: submission for submission in loaded["submissions"]}
    assert graded.keys() == {"right", *expected}
    assert graded["right"]["score"] == graded["right"]["max_score"] > 0
    assert codes_by_part(graded["right"]) == {}
    for name, faults in expected.items():
        found = codes_by_part(graded[name])
        assert parts_losing_points(graded[name]) == found.keys() == faults.keys(), name
        for part, fault in faults.items():
            if "code" in fault:
                assert found[part] == {fault["code"]}, (name, part)
