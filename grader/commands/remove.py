"""`grader remove`: take students out of the class in an output folder."""

from pathlib import Path
from typing import Any

import click

from grader.commands import _options
from grader.commands.grade import grade_and_report


@click.command()
@_options.graded_folder
@click.argument("students", metavar="STUDENT...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Bring back students whom you removed.")
@_options.moved_assignment
@_options.for_a_class
def remove(
    out: Path, students: tuple[str, ...], undo: bool, assignment: str | None, **options: Any
) -> None:
    """Take students out of a graded class, and regrade the rest.

    DIR is the output folder of `grade`. A STUDENT is an id, a login, an address or a name. They
    stay out until they hand in something new, or you pass --undo.
    """
    options["restore" if undo else "remove"] = students
    grade_and_report(assignment, None, out, **options)
