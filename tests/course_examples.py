"""Homework in the style of public courses, and what its hand-ins should get.

Each folder of `courses/` is an assignment with a right hand-in, two buggy ones and their labels in
`expected.toml`. A model wrote them from descriptions of the courses; none is a student's work.
"""

import json
import tomllib
from pathlib import Path

from harness import codes

FOLDER = Path(__file__).parent / "courses"
COURSES = sorted(path.parent.name for path in FOLDER.glob("*/assignment.toml"))


def parts_losing_points(submission):
    return {case["part"] for case in submission["cases"] if case["points"] < case["max_points"]}


def codes_by_part(submission):
    found = {}
    for case in submission["cases"]:
        for code in codes(case):
            found.setdefault(case["part"], set()).add(code)
    return found


def assert_as_labelled(course, out):
    expected = tomllib.loads((FOLDER / course / "expected.toml").read_text(encoding="utf-8"))
    loaded = json.loads((out / "results.json").read_text(encoding="utf-8"))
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
