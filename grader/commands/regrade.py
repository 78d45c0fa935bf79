"""`grader regrade`: grade the class in an output folder again."""

from pathlib import Path
from typing import Any

import click

from grader.commands import _options
from grader.commands.grade import grade_and_report


@click.command()
@_options.graded_folder
@_options.moved_assignment
@_options.for_a_class
def regrade(out: Path, assignment: str | None, **options: Any) -> None:
    """Grade a class again, after editing the assignment or a sheet.

    DIR is the output folder of `grade`, which keeps everyone's files. Only the runs that the edit
    bears on are made again.
    """
    grade_and_report(assignment, None, out, **options)
