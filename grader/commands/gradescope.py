"""`grader gradescope`: an autograder to upload to Gradescope."""

from pathlib import Path

import click

from grader.commands import _options


@click.command()
@click.argument("assignment")
@click.option(
    "--out", type=_options.FILE, default="autograder.zip", show_default=True, help="The zip."
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, 40, min_open=True),
    default=10,
    show_default=True,
    help="The autograder timeout that is set in Gradescope.",
)
@_options.install_from
def gradescope(assignment: str, out: Path, minutes: float, address: str | None) -> None:
    """Write a Gradescope autograder. It holds the secret, so keep it from students."""
    from grader.assignment.loading import load
    from grader.authoring.validation import require_working_adapters
    from grader.ci.gradescope import autograder, longest_minutes
    from grader.core.saving import save

    loaded = load(assignment)
    require_working_adapters(loaded)
    save(out, autograder(loaded, address, minutes), private=True)
    click.echo(f"Wrote {out}. It holds the secret, so keep it from students.")
    if (longest := longest_minutes(loaded)) > minutes:
        click.echo(
            f"The slowest submissions could need {longest:.0f} minutes on half a core, and cases "
            f"that are not reached earn nothing.\nTo allow more than {minutes:g}, raise the "
            "timeout in Gradescope and pass it as --minutes."
        )
