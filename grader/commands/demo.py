"""`grader demo`: grade the shipped example class."""

from pathlib import Path

import click

from grader.commands.grade import grade_and_report


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="demo-results",
    show_default=True,
    help="The folder for grades and pages.",
)
def demo(out: Path) -> None:
    """Grade the shipped example class."""
    from grader.assignment.loading import SHIPPED

    click.echo("Grading the example class. One example hangs, and is stopped after 22 s.")
    # The examples are this project's own, so they may run where there is no sandbox.
    grade_and_report("kui-rl", SHIPPED / "kui-rl" / "examples", out, unconfined=True)
