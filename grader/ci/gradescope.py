"""Gradescope's autograder zip, and the results file that it leaves."""

import json
import sys
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import Any

from grader.assignment import secret
from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment
from grader.authoring import install
from grader.authoring.copies import whole_copy
from grader.authoring.scripts import script
from grader.cases.case import Case
from grader.ci.account import account
from grader.core.errors import UsageError
from grader.grading.disclosure import CaseView, View
from grader.reports import words
from grader.sandbox.child import GRACE_SECONDS

FOLDER, MAZES = "assignment", "mazes.json"
_SHARE_OF_TIME = 0.9
_CORES = 0.5
"""What Gradescope gives by default."""

_FAULT = (
    "The grader did not finish, through no fault of your submission. "
    "This score is not your grade; please tell the course staff."
)
_NOT_RUN = (
    "Not run: Gradescope's time ran out on the cases before this one. "
    "Make your code faster, or ask the course staff to grade it outside Gradescope."
)


def autograder(assignment: Assignment, address: str | None, minutes: float) -> bytes:
    """It holds the secret, and the mazes that it gives, so that no run spends time on them."""
    if (found := secret.find(assignment.folder)) is None:
        raise UsageError(f"{assignment.name} has no secret. Run `grader init` or `grader rotate`.")
    mazes: dict[str, str] = {}

    def remember(key: str, make: Callable[[], str]) -> str:
        return mazes.setdefault(key, make())

    own = whole_copy(assignment, Cases(assignment, found, remember)) | {
        secret.FILE: found,
        secret.FINGERPRINT_FILE: secret.fingerprint(found).encode(),
    }
    files = {
        "setup.sh": script("setup.sh", python="{}.{}".format(*sys.version_info)),
        "run_autograder": script("run_autograder", seconds=f"{60 * minutes * _SHARE_OF_TIME:g}"),
        "fallback.json": fault_json().encode(),
        MAZES: json.dumps(mazes).encode(),
        **install.files(assignment, address, f"numpy=={metadata.version('numpy')}"),
    }
    return install.zipped(files | {f"{FOLDER}/{name}": data for name, data in own.items()})


def longest_minutes(assignment: Assignment) -> float:
    """If every attempt at every case made one run that used all of its processor time."""
    config = assignment.config
    runs = sum(
        p.interface.attempts for p in assignment.parts for table in p.mazes if not table.void
    )
    return runs * (config.limits.seconds + GRACE_SECONDS) / _CORES / 60


def fault_json() -> str:
    return _document(0.0, [_FAULT], [], complete=False)


def results_json(view: View, cases: Sequence[Case]) -> str:
    """`view` is the student's, and has those of the `cases` that have run so far."""
    result, done = view.result, {case.result.name: case for case in view.cases}
    tests = [_test(view, case, done.get(case.name)) for case in cases]
    # The size of a penalty can tell the hidden score, so only its reason is given.
    remarks = [f"{words.ADJUSTMENTS[one.kind]}: {one.comment}" for one in result.adjustments]
    faults = [_FAULT] if result.score is None else []
    complete = len(done) == len(cases) and not faults
    return _document(result.score or 0.0, [*faults, *result.notes, *remarks], tests, complete)


def _test(view: View, case: Case, seen: CaseView | None) -> dict[str, Any]:
    return {
        "name": case.name,
        "score": (seen.result.points or 0.0) if seen else 0.0,
        "max_score": case.points,
        "status": "passed" if seen and seen.result.status in ("passed", "skipped") else "failed",
        "output": account(view, seen) if seen else _NOT_RUN,
        "visibility": "after_published" if case.hidden else "visible",
    }


def _document(score: float, lines: list[str], tests: list[dict[str, Any]], complete: bool) -> str:
    document = {
        "score": score,
        "output": "\n".join(lines),
        "output_format": "text",  # The default would render HTML.
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"complete": complete},
        "tests": tests,
    }
    return json.dumps(document, indent=1, allow_nan=False) + "\n"
