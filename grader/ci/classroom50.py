"""Classroom 50. Its teachers' bundles are public, so it runs no hidden case."""

import json
import os
from datetime import UTC, datetime

from grader.assignment.loading import Assignment
from grader.authoring import install
from grader.authoring.copies import public_copy
from grader.authoring.scripts import script
from grader.batch import checking
from grader.core.results import case_label
from grader.grading.disclosure import View

_FROM_ENVIRONMENT = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
    "review": "REVIEW_URL",
}


def bundle(assignment: Assignment, address: str | None) -> dict[str, bytes]:
    """The files of `CLASSROOM/autograders/ASSIGNMENT/`."""
    entry = {"autograder.py": script("classroom50-autograder")}
    return entry | public_copy(assignment) | install.files(assignment.config.imports, address)


def result_json(view: View, practised: bool) -> str:
    """Its scores are integers and public cases are seldom worth points, so each counts as one.

    A part's practice cases count as one together, however many of them were run.
    """
    passed: dict[str, bool] = {}
    for part in view.parts:
        public = {table.name for table in part.part.mazes}
        ran = [case.result for case in part.cases if case.result.attempts]
        shown = [case for case in ran if case.name in public or not practised]
        passed |= {case.label: case.status == "passed" for case in shown}
        if practised and checking.kinds(view.assignment, part.part):
            passed[case_label(part.part.name, "practice cases")] = not part.falls_short
    document = {
        "schema": "classroom50/result/v1",
        **{key: os.environ.get(variable, "") for key, variable in _FROM_ENVIRONMENT.items()},
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": sum(passed.values()),
        "max-score": len(passed),
        "tests": [
            {"test-name": name, "passed": good, "score": int(good), "max-score": 1}
            for name, good in passed.items()
        ],
    }
    return json.dumps(document, indent=1) + "\n"
