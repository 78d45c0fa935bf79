"""What `grader check` writes for other systems when asked to."""

from pathlib import Path

import click

from grader.core.saving import save
from grader.grading.disclosure import View


def deliver(
    view: View,
    submission: Path,
    *,
    practised: bool,
    junit: Path | None,
    classroom50: Path | None,
    github: bool,
) -> None:
    if junit:
        from grader.ci.junit import of_check

        save(junit, of_check(view))
    if classroom50 and view.result.score is not None:  # A fault of the grader is never a zero.
        from grader.ci.classroom50 import result_json

        save(classroom50, result_json(view, practised))
    if github:
        from grader.ci.github import annotations, append_summary

        for line in annotations(view, submission):
            click.echo(line)
        append_summary(view)
