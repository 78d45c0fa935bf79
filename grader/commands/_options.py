"""Options that several commands share."""

from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)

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
