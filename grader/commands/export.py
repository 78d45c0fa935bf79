"""`grader export`: carry the grades in an output folder back to students."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.core.results import Results
    from grader.exports.export import Export

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_folder = click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
_scale = click.option(
    "--scale/--no-scale",
    default=None,
    help="Whether to convert scores to the sheet's maximum. Needed only if that differs.",
)


@click.group()
def export() -> None:
    """Fill a gradebook, or write feedback mail, from a graded folder."""


@export.command()
@_folder
@click.option("--gradebook", type=_FILE, required=True, help="The CSV exported from Canvas.")
@click.option("--column", help="The title or id of the assignment in Canvas.")
@_scale
def canvas(folder: Path, gradebook: Path, column: str | None, scale: bool | None) -> None:
    """Fill one column of a Canvas gradebook."""
    from grader.exports.canvas import export_canvas

    made = export_canvas(_current(folder), gradebook, column=column, scale=scale)
    _deliver(made, folder, gradebook)


@export.command()
@_folder
@click.option(
    "--worksheet", "--gradebook", type=_FILE, required=True, help="Moodle's grading worksheet."
)
@_scale
def moodle(folder: Path, worksheet: Path, scale: bool | None) -> None:
    """Fill a Moodle worksheet, and zip the feedback pages."""
    from grader.exports.folder import read_page, read_record
    from grader.exports.moodle import RECORD, export_moodle

    made = export_moodle(
        _current(folder),
        worksheet,
        partial(read_page, folder),
        scale=scale,
        record=read_record(folder, RECORD),
    )
    _deliver(made, folder, worksheet)


@export.command()
@_folder
@click.option("--roster", type=_FILE, help="A CSV whose addresses replace those in the results.")
@click.option("--from", "sender", metavar="ADDRESS", help="The sender of every message.")
@click.option("--domain", help="Write to LOGIN@DOMAIN for students who have no address.")
def mail(folder: Path, roster: Path | None, sender: str | None, domain: str | None) -> None:
    """Write a mail file for each student. Nothing is sent."""
    from grader.exports.folder import clear_mail, read_page
    from grader.exports.mail import export_mail

    pages = partial(read_page, folder)
    made = export_mail(_current(folder), pages, roster=roster, sender=sender, domain=domain)
    clear_mail(folder)
    _deliver(made, folder, roster)


@export.command()
@_folder
def junit(folder: Path) -> None:
    """Write JUnit XML, with a suite for each student."""
    from grader.ci.junit import of_class
    from grader.exports.export import Export

    results = _current(folder)
    _deliver(Export([("junit.xml", of_class(results))], len(results.submissions), []), folder, None)


def _current(folder: Path) -> "Results":
    """No regrade can start until the command has ended."""
    from grader.batch.current import current_results

    return click.get_current_context().with_resource(current_results(folder))


def _deliver(made: "Export", folder: Path, source: Path | None) -> None:
    from grader.exports.folder import write_files
    from grader.intake.names import printable
    from grader.reports import console

    places = " and ".join(map(str, write_files(folder, made.files, source))) or "nothing"
    click.echo(f"Wrote {places} for {made.people} student{'s' * (made.people != 1)}.")
    if made.left_out:
        click.echo(f"Left out {len(made.left_out)}:")
        for line in made.left_out:
            click.echo(f"  {printable(line)}")
    for note in made.notes:
        console.paragraph(note, lead="Note: ")
