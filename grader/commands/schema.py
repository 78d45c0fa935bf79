"""`grader schema`: the JSON Schema of `assignment.toml`."""

import click


@click.command()
def schema() -> None:
    """Print the JSON Schema of assignment.toml."""
    from grader.authoring.schema import schema_text

    click.echo(schema_text(), nl=False)
