"""`grader rotate`: new hidden cases for next year."""

import os

import click


@click.command()
@click.argument("assignment")
def rotate(assignment: str) -> None:
    """Give an assignment a new secret. The old one is kept for appeals."""
    from grader.assignment import secret
    from grader.assignment.loading import load
    from grader.authoring import course_folder

    loaded = load(assignment)
    kept = course_folder.rotate(loaded)
    click.echo(f"The new secret is in {loaded.folder / secret.FILE}.")
    if kept:
        click.echo(f"The old one is in {kept}.")
    for table in loaded.config.maze:
        if table.hidden and (table.layout or table.file):
            click.echo(f"The hidden maze {table.name!r} is drawn, so only its seeds change.")
    if os.environ.get(secret.VARIABLE):
        click.echo(f"{secret.VARIABLE} still holds another secret. Unset it.")
    click.echo(f"Commit {secret.FINGERPRINT_FILE}, update the secret in CI, and validate again.")
