"""`grader handout`: what students get."""

from pathlib import Path

import click

from grader.commands import _options


@click.command()
@click.argument("assignment")
@click.option("--out", type=_options.FOLDER, required=True, help="The students' folder.")
@_options.install_from
def handout(assignment: str, out: Path, address: str | None) -> None:
    """Write the students' folder.

    It holds the task, the starter, and the public and practice cases. It holds no secret, hidden
    maze, example or solution.
    """
    from grader.assignment.loading import load
    from grader.authoring.handout import cautions, handout_files
    from grader.authoring.replacing import write
    from grader.authoring.validation import require_working_adapters

    loaded = load(assignment)
    require_working_adapters(loaded)
    files = handout_files(loaded, address)
    notes = list(cautions(loaded, files))
    write(out, files)
    click.echo(f"Wrote {len(files)} files to {out}. Students begin with README.md.")
    for note in notes:
        click.echo(f"Note: {note}")
