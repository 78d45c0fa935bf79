"""`grader grade`: an instructor grades a class."""

from pathlib import Path
from typing import Any

import click

from grader.commands import _options
from grader.core.errors import HOST_EXIT_CODE


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=_options.EXISTING)
@click.option(
    "--out",
    type=_options.FOLDER,
    required=True,
    help="The folder for grades and pages. Use it again to resume, regrade or add late work.",
)
@_options.layout
@_options.for_a_class
@click.option(
    "--replace", is_flag=True, help="Take these hand-ins even where --out has newer ones."
)
@click.option(
    "--same-assignment",
    is_flag=True,
    help="ASSIGNMENT is a new version of the one in --out, though it looks like another.",
)
def grade(assignment: str, submissions: Path, out: Path, **options: Any) -> None:
    """Grade a class, and write grades and feedback pages.

    ASSIGNMENT is a folder or a shipped name. SUBMISSIONS is a folder or zip with one entry for
    each student, or a learning system's download. They are added to the class that --out already
    holds. Exits with 0 when everyone has a score.
    """
    grade_and_report(assignment, submissions, out, **options)


def grade_and_report(
    assignment: str | None,
    submissions: Path | None,
    out: Path,
    jobs: int | None = None,
    **options: Any,
) -> None:
    """Without an `assignment`, the one that `out` was graded with is used."""
    from grader.assignment.loading import load
    from grader.batch import grading
    from grader.batch.options import Options
    from grader.grading.workers import default_jobs
    from grader.reports.staff.summary import print_summary, progress_bar

    loaded = load(assignment) if assignment else grading.assignment_of(out)
    chosen = Options(jobs or default_jobs(), **options)
    with progress_bar() as on_progress:
        outcome = grading.grade(loaded, submissions, out, chosen, on_progress)
    print_summary(outcome, out)
    if any(submission.score is None for submission in outcome.results.submissions):
        raise click.exceptions.Exit(HOST_EXIT_CODE)
