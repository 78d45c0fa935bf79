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
