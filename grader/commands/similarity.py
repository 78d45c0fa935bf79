"""`grader similarity`: staff look for copied work."""

import importlib.util
from pathlib import Path

import click

from grader.commands import _options
from grader.core.errors import UsageError
from grader.core.phrases import counted

_MOST_PRINTED = 10


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=_options.EXISTING)
@click.option("--out", type=_options.FOLDER, required=True, help="The folder for the two reports.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.6,
    show_default=True,
    help="The share of the shorter one's code that a pair must have in common.",
)
@_options.layout
def similarity(
    assignment: str, submissions: Path, out: Path, threshold: float, layout: str | None
) -> None:
    """List suspiciously alike submissions, for staff. No score changes."""
    if importlib.util.find_spec("copydetect") is None:
        raise UsageError("This needs the `similarity` extra: pip install 'copydetect>=0.5,<0.6'")
    from grader.assignment.loading import load
    from grader.batch.similarity import compare
    from grader.batch.similarity_reports import pairs_csv, pairs_page
    from grader.core.saving import save
    from grader.reports import console

    found = compare(load(assignment), submissions, threshold, layout)
    save(out / "similarity.csv", pairs_csv(found.pairs))
    save(out / "similarity.html", pairs_page(found.pairs))
    compared = counted(found.compared, "submission")
    console.say(f"Compared {compared}, and found {counted(len(found.pairs), 'alike pair')}.")
    top = found.pairs[:_MOST_PRINTED]
    console.table([[f"{pair.share:.0%}", pair.first.name, pair.second.name] for pair in top])
    for note in found.notes:
        console.paragraph(note, lead="Note: ")
    console.say(f"Read them side by side in {out / 'similarity.html'}.")
