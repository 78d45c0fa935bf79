"""`grader run`: a student runs a script of their own with the course's packages."""

import os
import subprocess
import sys

import click


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--path", "show", is_flag=True, help="Print the packages' folder, and run nothing.")
@click.argument("script", required=False, type=click.Path(exists=True, dir_okay=False))
@click.argument("arguments", nargs=-1)
def run(show: bool, script: str | None, arguments: tuple[str, ...]) -> None:
    """Run a script of your own with the course's packages.

    It can import kuimaze2, kuimaze and gym. There is no sandbox, so never use this on someone
    else's code.
    """
    from grader.inside.imports import STUDENT_PACKAGES

    if show:
        click.echo(STUDENT_PACKAGES)
        return
    if script is None:
        raise click.UsageError("Name a script, or pass --path.")
    path = os.pathsep.join(filter(None, (STUDENT_PACKAGES, os.environ.get("PYTHONPATH"))))
    command = [sys.executable, script, *arguments]
    raise click.exceptions.Exit(subprocess.call(command, env={**os.environ, "PYTHONPATH": path}))
