"""Classroom 50. Its teachers' bundles are public, so it runs the public cases alone."""

import json
import os
from datetime import UTC, datetime

from grader.assignment.loading import Assignment
from grader.authoring import install
from grader.authoring.copies import public_copy
from grader.authoring.scripts import script
from grader.core.results import SubmissionResult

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
    return entry | public_copy(assignment) | install.files(assignment, address)


def result_json(result: SubmissionResult) -> str:
    """Its scores are integers and public cases are seldom worth points, so each counts as one."""
    passed = {case.label: case.status == "passed" for case in result.cases if case.attempts}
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
