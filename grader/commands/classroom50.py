"""`grader classroom50`: an autograder for Classroom 50."""

from pathlib import Path

import click

from grader.commands import _options


@click.command()
@click.argument("assignment")
@click.option(
    "--out",
    type=_options.FOLDER,
    required=True,
    help="CLASSROOM/autograders/ASSIGNMENT in your configuration repository.",
)
@_options.install_from
def classroom50(assignment: str, out: Path, address: str | None) -> None:
    """Write a Classroom 50 autograder. It runs no hidden case."""
    from grader.assignment.loading import load
    from grader.authoring.replacing import write
    from grader.ci.classroom50 import bundle

    write(out, bundle(load(assignment), address))
    click.echo(f"Wrote {out}. It holds nothing secret; give final grades with `grader grade`.")
