"""`grader explain`: one student's grade in full, for an appeal."""

from pathlib import Path

import click

from grader.commands import _options


@click.command()
@_options.graded_folder
@click.argument("student")
@click.option("--case", "names", metavar="NAME", multiple=True, help="Only this case or part.")
@click.option("--rerun/--no-rerun", default=True, help="Whether to repeat each run and compare.")
@_options.moved_assignment
def explain(
    out: Path,
    student: str,
    names: tuple[str, ...],
    rerun: bool,
    assignment: str | None,
) -> None:
    """Show staff how one student was graded, and run it again.

    DIR is the output folder of `grade`; nothing in it changes. The text shows hidden mazes and
    their seeds. Exits with 1 if a rerun gives another result.
    """
    from grader.batch.appeal import review
    from grader.batch.appeal_text import lines
    from grader.reports.console import say

    appeal = review(out, student, names, assignment, rerun=rerun)
    for line in "\n".join(lines(appeal)).split("\n"):
        say(line)
    raise click.exceptions.Exit(0 if all(one.agrees for one in appeal.attempts) else 1)
