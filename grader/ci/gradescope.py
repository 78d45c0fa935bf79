"""Gradescope's autograder zip, and the results file that it leaves."""

import json
import math
import sys
from collections.abc import Sequence
from importlib import metadata
from typing import Any

from grader.assignment import materials, secret
from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment
from grader.authoring import install
from grader.authoring.copies import whole_copy
from grader.authoring.scripts import script
from grader.cases.case import Case
from grader.ci.case_text import explanation
from grader.core.errors import UsageError
from grader.core.results import FollowThrough
from grader.core.zipping import zipped
from grader.grading.disclosure import CaseView, View
from grader.reports import outline, words
from grader.sandbox.child import GRACE_SECONDS

FOLDER, MAZES = "assignment", "mazes.json"
_SHARE_OF_TIME = 0.9
_CORES = 0.5
"""What Gradescope gives by default."""

_NOT_RUN = (
    "Not run: Gradescope's time ran out on the cases before this one. "
    "Make your code faster, or ask the course staff to grade it outside Gradescope."
)


def autograder(assignment: Assignment, address: str | None, minutes: float) -> bytes:
    """It holds the secret, and the mazes that it gives, so that no run spends time on them."""
    if (found := secret.find(assignment.folder)) is None:
        raise UsageError(f"{assignment.name} has no secret. Run `grader init` or `grader rotate`.")
    cases = Cases(assignment, found)
    own = whole_copy(assignment, cases) | {
        secret.FILE: found,
        secret.FINGERPRINT_FILE: secret.fingerprint(found).encode(),
    }
    given = materials.expected(assignment).given  # to tell an untouched starter from own work
    own |= {
        f"{materials.STARTER}/{entry}": given[entry]
        for entry in assignment.entries
        if entry in given
    }
    files = {
        "setup.sh": script("setup.sh", python="{}.{}".format(*sys.version_info)),
        "run_autograder": script(
            "run_autograder", seconds=str(math.ceil(60 * minutes * _SHARE_OF_TIME))
        ),
        MAZES: json.dumps(cases.generated).encode(),
        **install.files(assignment.config.imports, address, f"numpy=={metadata.version('numpy')}"),
    }
    files |= {f"{FOLDER}/{name}": data for name, data in own.items()}
    return zipped(files.items())


def longest_minutes(assignment: Assignment) -> float:
    """If every attempt at every case made one run that used all of its processor time."""
    config = assignment.config
    runs = sum(
        p.interface.attempts for p in assignment.parts for table in p.mazes if not table.void
    )
    return runs * (config.limits.seconds + GRACE_SECONDS) / _CORES / 60


def results_json(view: View, cases: Sequence[Case]) -> str:
    """`view` is the student's, and has those of the `cases` that have run so far."""
    result, done = view.result, {case.result.label: case for case in view.cases}
    tests = [_test(view, case, done.get(case.label)) for case in cases]
    tests += map(_follow_through, result.follow_through)
    # The size of a penalty can tell the hidden score, so only its reason is given.
    remarks = [f"{words.ADJUSTMENTS[one.kind]}: {one.comment}" for one in result.adjustments]
    document = {
        "score": result.score,
        "output": "\n".join([*result.notes, *remarks]),
        "output_format": "text",  # The default would render HTML.
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"complete": len(done) == len(cases)},
        "tests": tests,
    }
    return json.dumps(document, indent=1, allow_nan=False) + "\n"


def _test(view: View, case: Case, seen: CaseView | None) -> dict[str, Any]:
    return {
        "name": case.label,
        "score": (seen.result.points or 0.0) if seen else 0.0,
        "max_score": case.points,
        "status": "passed" if seen and not seen.falls_short else "failed",
        "output": explanation(view, seen) if seen else _NOT_RUN,
        "visibility": "after_published" if case.hidden else "visible",
    }


def _follow_through(marks: FollowThrough) -> dict[str, Any]:
    """They come from the hidden cases, so they are published with those."""
    entry = outline.follow_through(marks)
    return {
        "name": ": ".join(filter(None, (entry.title, marks.part))),
        "score": marks.points,
        "max_score": 0.0,
        "status": "passed",
        "output": entry.comment,
        "visibility": "after_published",
    }
