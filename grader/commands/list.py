"""`grader list`: the shipped assignments."""

import click


@click.command("list")
def list_assignments() -> None:
    """Show the shipped assignments, in teaching order."""
    from grader.assignment.loading import SHIPPED, load, shipped_names

    configs = {name: load(str(SHIPPED / name)).config for name in shipped_names()}
    width = max(map(len, configs))
    for name, config in sorted(configs.items(), key=lambda item: item[1].order):
        click.echo(f"{name:{width}}  {config.summary or config.title}")
