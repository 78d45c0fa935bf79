"""`grader grade`: an instructor grades a class."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from grader.commands import _options

Command = TypeVar("Command", bound=Callable[..., None])

_SHEET = click.Path(exists=True, dir_okay=False, path_type=Path)
_SHARED = (
    click.option(
        "--jobs", type=click.IntRange(1, 1024), help="Runs at once. [default: one a core]"
    ),
    click.option(
        "--roster", type=_SHEET, help="A class list, Canvas gradebook or Moodle worksheet."
    ),
    click.option("--times", type=_SHEET, help="A CSV of when each student handed in."),
    click.option(
        "--adjustments",
        type=_SHEET,
        help="Extensions, manual points and overrides. [default: the folder's adjustments.csv]",
    ),
    click.option(
        "--forget",
        type=click.Choice(["roster", "times", "adjustments"]),
        multiple=True,
        help="Stop applying a sheet that an earlier grading was given.",
    ),
    click.option(
        "--never-lower/--allow-lower", default=None, help="Whether a regrade may lower a score."
    ),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."
    ),
    click.option("--unconfined", is_flag=True, help="Grade even if this machine has no sandbox."),
)

graded_folder = click.argument(
    "out", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
moved_assignment = click.option(
    "--assignment", metavar="FOLDER", help="Where the assignment is, if it has moved."
)


def grading_options(command: Command) -> Command:
    """Those of every command that grades a class."""
    for option in reversed(_SHARED):
        command = option(command)
    return command


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for grades and pages. Use it again to resume, regrade or add late work.",
)
@_options.layout
@grading_options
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
        raise click.exceptions.Exit(3)
