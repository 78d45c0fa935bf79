"""`grader demo`: grade the shipped example class."""

import shutil
import tempfile
from pathlib import Path

import click

from grader.commands import _options
from grader.commands.grade import grade_and_report

_LEFT_OUT = (
    *("hangs", "slow-but-right"),
    *("good-to-the-clock", "good-two-files", "swaps-x-and-y.py", "takes-the-minimum"),
)
"""The first two only use up their time limit. The others train long, and their pages add little."""


@click.command()
@click.option(
    "--out",
    type=_options.FOLDER,
    default="demo-results",
    show_default=True,
    help="The folder for grades and pages.",
)
def demo(out: Path) -> None:
    """Grade the shipped example class."""
    from grader.assignment.loading import SHIPPED

    click.echo("Grading the example class.")
    with tempfile.TemporaryDirectory() as folder:
        examples, left_out = Path(folder, "examples"), shutil.ignore_patterns(*_LEFT_OUT)
        shutil.copytree(SHIPPED / "kui-rl" / "examples", examples, ignore=left_out)
        # The examples are this project's own, so they may run where there is no sandbox.
        grade_and_report("kui-rl", examples, out, unconfined=True)
