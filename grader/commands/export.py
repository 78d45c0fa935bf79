"""`grader export`: carry the grades in an output folder back to students."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.commands import _options
from grader.core.phrases import counted, printable

if TYPE_CHECKING:
    from grader.core.results import Results
    from grader.exports.export import Export

_scale = click.option(
    "--scale/--no-scale",
    default=None,
    help="Whether to convert scores to the sheet's maximum. Needed only if that differs.",
)


@click.group()
def export() -> None:
    """Fill a gradebook, or write feedback mail."""


@export.command()
@_options.graded_folder
@click.option(
    "--gradebook", type=_options.SHEET, required=True, help="The CSV exported from Canvas."
)
@click.option("--column", help="The title or id of the assignment in Canvas.")
@_scale
def canvas(out: Path, gradebook: Path, column: str | None, scale: bool | None) -> None:
    """Fill one column of a Canvas gradebook."""
    from grader.exports.canvas import export_canvas

    made = export_canvas(_current(out), gradebook, column=column, scale=scale)
    _deliver(made, out, gradebook)


@export.command()
@_options.graded_folder
@click.option(
    "--worksheet",
    "--gradebook",
    type=_options.SHEET,
    required=True,
    help="Moodle's grading worksheet.",
)
@_scale
def moodle(out: Path, worksheet: Path, scale: bool | None) -> None:
    """Fill a Moodle worksheet, and zip the feedback pages."""
    from grader.exports.folder import read_page, read_record
    from grader.exports.moodle import RECORD, export_moodle

    made = export_moodle(
        _current(out),
        worksheet,
        partial(read_page, out),
        scale=scale,
        record=read_record(out, RECORD),
    )
    _deliver(made, out, worksheet)


@export.command()
@_options.graded_folder
@click.option(
    "--roster", type=_options.SHEET, help="A CSV whose addresses replace those in the results."
)
@click.option("--from", "sender", metavar="ADDRESS", help="The sender of every message.")
@click.option("--domain", help="Write to LOGIN@DOMAIN for students who have no address.")
def mail(out: Path, roster: Path | None, sender: str | None, domain: str | None) -> None:
    """Write a mail file for each student. Nothing is sent."""
    from grader.exports.folder import MAIL, read_page, remove
    from grader.exports.mail import export_mail

    pages = partial(read_page, out)
    made = export_mail(_current(out), pages, roster=roster, sender=sender, domain=domain)
    remove(out, [MAIL])
    _deliver(made, out, roster)


@export.command()
@_options.graded_folder
def junit(out: Path) -> None:
    """Write JUnit XML, with a suite for each student."""
    from grader.ci.junit import of_class
    from grader.exports.export import JUNIT, Export

    results = _current(out)
    _deliver(Export([(JUNIT, of_class(results))], len(results.submissions), []), out, None)


def _current(out: Path) -> "Results":
    """No regrade can start until the command has ended."""
    from grader.batch.current import current_results

    return click.get_current_context().with_resource(current_results(out))


def _deliver(made: "Export", out: Path, source: Path | None) -> None:
    from grader.exports.folder import write_files
    from grader.reports import console

    places = " and ".join(map(str, write_files(out, made.files, source))) or "nothing"
    click.echo(f"Wrote {places} for {counted(made.people, 'student')}.")
    if made.left_out:
        click.echo(f"Left out {len(made.left_out)}:")
        for line in made.left_out:
            click.echo(f"  {printable(line)}")
    for note in made.notes:
        console.paragraph(note, lead="Note: ")
