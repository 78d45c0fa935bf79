"""`grader init`: an instructor starts an assignment of their own."""

import os
import shlex
from pathlib import Path

import click

from grader.commands import _options


@click.command()
@click.argument("folder", metavar="DIR", type=_options.FOLDER)
@click.option("--from", "name", metavar="NAME", required=True, help="One that `grader list` shows.")
@_options.install_from
def init(folder: Path, name: str, address: str | None) -> None:
    """Copy a shipped assignment, and make its secret. Nothing is overwritten."""
    from grader.assignment import secret
    from grader.authoring import course_folder

    course_folder.create(folder, name, address)
    origin = f" It is the one in {secret.VARIABLE}." if os.environ.get(secret.VARIABLE) else ""
    click.echo(
        f"Copied {name} to {folder}.\n"
        f"Its hidden cases come from the secret in {folder / secret.FILE}.{origin}\n"
        "Git ignores that file, so keep a copy: nobody can grade without it.\n"
        f"Edit assignment.toml and task.md, then run: grader validate {shlex.quote(str(folder))}"
    )
