"""Options and arguments that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., None])

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
SHEET = click.Path(exists=True, dir_okay=False, path_type=Path)

install_from = click.option(
    "--install-from",
    "address",
    metavar="URL",
    help="Where pip gets the grader. [default: a wheel of this installation is included]",
)
junit = click.option("--junit", type=FILE, help="Write JUnit XML to this file.")
layout = click.option(
    "--layout",
    type=click.Choice(["plain", "sections", "one", "canvas"]),
    help="How to read SUBMISSIONS if its names leave that open: an entry for each student, "
    "a folder for each section, one student's work, or a download from Canvas.",
)
jobs = click.option(
    "--jobs", type=click.IntRange(1, 1024), help="Runs at once. [default: one for each core]"
)
graded_folder = click.argument(
    "out", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
moved_assignment = click.option(
    "--assignment", metavar="FOLDER", help="Where the assignment is, if it has moved."
)

_FOR_A_CLASS = (
    jobs,
    click.option(
        "--roster", type=SHEET, help="A class list, Canvas gradebook or Moodle worksheet."
    ),
    click.option("--times", type=SHEET, help="A CSV of when each student handed in."),
    click.option(
        "--adjustments",
        type=SHEET,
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


def for_a_class(command: Command) -> Command:
    """Those of every command that grades a class."""
    for option in reversed(_FOR_A_CLASS):
        command = option(command)
    return command
