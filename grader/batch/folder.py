"""Writes the output folder. `feedback/` holds nothing but what its students may see."""

from collections.abc import Collection, Mapping
from pathlib import Path

from grader import disclosure
from grader.assignment.loading import Assignment
from grader.batch.schedule import Examined
from grader.case import Case
from grader.exports.grades import grades_csv
from grader.results import Results
from grader.saving import save

FEEDBACK, STAFF = "feedback", "staff"


def write_pages(
    out: Path, assignment: Assignment, examined: Examined, practice: Mapping[str, Case]
) -> None:
    from grader.reports.pages import feedback_page

    result, cases = examined.result, examined.cases
    views = {
        FEEDBACK: disclosure.for_student(assignment, result, cases, practice),
        STAFF: disclosure.for_staff(assignment, result, cases),
    }
    for folder, view in views.items():
        save(out / folder / f"{result.id}.html", feedback_page(view))


def write_results(out: Path, results: Results) -> None:
    save(out / "results.json", results.model_dump_json(indent=1) + "\n")


def write_summaries(out: Path, results: Results) -> None:
    from grader.reports.pages import index_page

    write_results(out, results)
    save(out / "grades.csv", grades_csv(results))
    save(out / "index.html", index_page(results))


def remove_pages(out: Path, ids: Collection[str]) -> None:
    """Remove the pages of students who are no longer in the class, and any that a kill cut off."""
    for folder in (out / FEEDBACK, out / STAFF):
        for path in (*(folder / f"{gone}.html" for gone in ids), *folder.glob(".*.partial")):
            path.unlink(missing_ok=True)
