"""`grader grade`: an instructor grades a class."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.commands import _options

if TYPE_CHECKING:
    from grader.batch.options import Options

_SHEET = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for grades and pages. Use it again to resume or regrade.",
)
@_options.layout
@click.option("--jobs", type=click.IntRange(1, 1024), help="Runs at once. [default: one a core]")
@click.option("--roster", type=_SHEET, help="A class list, Canvas gradebook or Moodle worksheet.")
@click.option("--times", type=_SHEET, help="A CSV of when each student handed in.")
@click.option(
    "--adjustments",
    type=_SHEET,
    help="Extensions, manual points and overrides. [default: adjustments.csv in --out]",
)
@click.option(
    "--never-lower/--allow-lower", default=None, help="Whether a regrade may lower a score."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@click.option("--unconfined", is_flag=True, help="Grade even if this machine has no sandbox.")
def grade(assignment: str, submissions: Path, out: Path, jobs: int | None, **options: Any) -> None:
    """Grade a class, and write grades and feedback pages.

    ASSIGNMENT is a folder or a shipped name. SUBMISSIONS is a folder or zip with one entry for
    each student, or a learning system's download. Exits with 0 when everyone has a score.
    """
    from grader.batch.options import Options
    from grader.grading.workers import default_jobs

    grade_and_report(assignment, submissions, out, Options(jobs or default_jobs(), **options))


def grade_and_report(assignment: str, submissions: Path, out: Path, options: "Options") -> None:
    from grader.assignment.loading import load
    from grader.batch import grading
    from grader.reports.summary import print_summary, progress_bar

    with progress_bar() as on_progress:
        outcome = grading.grade(load(assignment), submissions, out, options, on_progress)
    print_summary(outcome, out)
    if any(submission.score is None for submission in outcome.results.submissions):
        raise click.exceptions.Exit(3)
