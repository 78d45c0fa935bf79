"""`grader init`: an instructor starts an assignment of their own."""

import os
import shlex
from pathlib import Path

import click

from grader.commands import _options


@click.command()
@click.argument("folder", metavar="DIR", type=_options.FOLDER)
@click.option(
    "--from",
    "source",
    metavar="SOLUTION",
    required=True,
    help="Your solution (a .py file, a notebook or a folder), or a name that `grader list` shows.",
)
@_options.install_from
def init(folder: Path, source: str, address: str | None) -> None:
    """Make an assignment from your solution, or copy a shipped one.

    Nothing is overwritten. Exits with 1 if the solution has a bug, or if something is left for
    you to fill in.
    """
    from grader.assignment import secret
    from grader.assignment.loading import shipped_names
    from grader.authoring import course_folder
    from grader.core.errors import UsageError, suggest

    is_complete = True
    if source in shipped_names():
        course_folder.create(folder, course_folder.copy_of(source, address))
        click.echo(f"Copied {source} to {folder}.")
    elif os.path.exists(source):
        is_complete = _from_solution(folder, Path(source), address)
    else:
        advice = suggest(source, shipped_names())
        raise UsageError(f"No shipped assignment is named {source!r}, and no file is. {advice}")
    origin = f" It is the one in {secret.VARIABLE}." if os.environ.get(secret.VARIABLE) else ""
    first = "Edit assignment.toml and task.md" if is_complete else "Settle the points above"
    click.echo(
        f"Its hidden cases come from the secret in {folder / secret.FILE}.{origin}\n"
        "Git ignores that file, so keep a copy: nobody can grade without it.\n"
        f"{first}, then run: grader validate {shlex.quote(str(folder))}"
    )
    raise click.exceptions.Exit(0 if is_complete else 1)


def _from_solution(folder: Path, solution: Path, address: str | None) -> bool:
    from grader.authoring import course_folder
    from grader.authoring.inference.homework import infer
    from grader.authoring.inference.printing import print_homework

    homework = infer(solution)
    files = course_folder.with_tools(homework.files, homework.libraries.installed, address)
    course_folder.create(folder, files)
    print_homework(homework)
    click.echo(f"Wrote the assignment to {folder}.")
    return homework.is_complete
