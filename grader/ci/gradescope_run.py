"""Grades the one submission in a Gradescope container. Its `run_autograder` starts this."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from grader.assignment import materials, secret
from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment, load
from grader.batch.single import OnDisk
from grader.cases.case import Case
from grader.ci import gradescope
from grader.core.errors import HostError
from grader.core.results import SubmissionResult
from grader.core.saving import save
from grader.core.student import Student
from grader.course.course import load_course
from grader.course.deadline import Deadline
from grader.grading import disclosure, scoring
from grader.grading.inline import Inline
from grader.grading.schedule import Examined, KeptInMemory, Scheduler


def main(root: Path) -> None:
    """A fault raises, so that its words go to staff's log and the caller removes the results."""
    for text in _results(root):
        save(root / "results" / "results.json", text)


def _results(root: Path) -> Iterator[str]:
    """The results file as it stands after each case."""
    assignment = load(str(root / "source" / gradescope.FOLDER))
    mazes = json.loads((root / "source" / gradescope.MAZES).read_bytes())
    cases = Cases(assignment, secret.find(assignment.folder), mazes).all()
    for examined in _examine(assignment, cases, root / "submission"):
        if examined.result.score is None:
            raise HostError(" ".join(examined.faults) or "The submission could not be read.")
        result = _with_lateness(assignment, examined.result, root / "submission_metadata.json")
        view = disclosure.for_student(assignment, result, examined.cases, examined.files)
        yield gradescope.results_json(view, cases)


def _examine(assignment: Assignment, cases: Sequence[Case], folder: Path) -> Iterator[Examined]:
    """One public case, which gives feedback, and then those with points, in case time runs out."""
    first = min(cases, key=lambda case: (case.void, case.hidden))
    order = sorted(cases, key=lambda case: (not case.void, case is not first, not case.points))
    submission, memory = OnDisk(folder, materials.expected(assignment)), KeptInMemory()
    most = scoring.to_cents(math.fsum(case.points for case in cases))
    with Inline(assignment) as executor:
        for count in range(1, len(order) + 2):  # The search for a fix comes last of all.
            is_last = count > len(order)
            scheduler = Scheduler(assignment, order[:count], executor, memory, finds_fixes=is_last)
            (examined,) = scheduler.examine([submission])
            yield replace(examined, result=examined.result.model_copy(update={"max_score": most}))


def _with_lateness(
    assignment: Assignment, result: SubmissionResult, metadata: Path
) -> SubmissionResult:
    config = assignment.config
    if not (config.deadline and config.deadline.percent_per_day):
        return result
    about = json.loads(metadata.read_bytes())
    student = Student(result.id, submitted_at=datetime.fromisoformat(about["created_at"]))
    deadline = _extended(config.deadline, about)
    course = load_course([student], deadline=deadline, manual_points=config.manual_points)
    changes = course.adjust(result.id, result.earned, result.max_score)
    return scoring.adjusted(result, changes, config.manual_points)


def _extended(deadline: Deadline, about: dict[str, Any]) -> Deadline:
    """A due date of the student's own is an extension that staff granted in Gradescope."""
    own = {(user.get("assignment") or {}).get("due_date") for user in about.get("users", ())}
    granted = filter(None, own - {about.get("assignment", {}).get("due_date")})
    due = max([deadline.due_at, *map(datetime.fromisoformat, granted)])
    return deadline.model_copy(update={"due": deadline.local(due)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
