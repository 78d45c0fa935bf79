"""`grader check`: a student tries their own work before handing it in."""

from pathlib import Path
from typing import Any

import click

from grader.commands import _options
from grader.core.errors import HOST_EXIT_CODE


@click.command()
@click.argument("assignment")
@click.argument("submission", type=_options.EXISTING)
@click.option(
    "--out",
    type=_options.FOLDER,
    help="Write results.json and feedback.html to this folder.",
)
@click.option("--case", "names", metavar="NAME", multiple=True, help="A public or practice case.")
@click.option("--part", "parts", metavar="NAME", multiple=True, help="Check only this part.")
@click.option("--no-practice", is_flag=True, help="Run only the public cases, which is quicker.")
@click.option("--open", "show", is_flag=True, help="Open the feedback page in a browser.")
@_options.junit
@click.option("--github", is_flag=True, help="Add GitHub's annotations and step summary.")
@click.option("--classroom50", type=_options.FILE, help="Write Classroom 50's result file here.")
def check(
    assignment: str,
    submission: Path,
    out: Path | None,
    names: tuple[str, ...],
    parts: tuple[str, ...],
    no_practice: bool,
    show: bool,
    **for_ci: Any,
) -> None:
    """Try your work before you hand it in.

    It runs the public cases, and then practice cases that are like the hidden ones. ASSIGNMENT is
    the handout's folder or a shipped name. SUBMISSION is a file, folder or zip. Exits with 0 if
    every case passes, and else with 1.
    """
    from grader.sandbox.host import Sandbox

    with Sandbox() as sandbox:  # It loads numpy while this process loads everything else.
        from grader.assignment.loading import load
        from grader.batch import checking, single
        from grader.grading import task
        from grader.reports.terminal import print_check

        loaded = load(assignment)
        task.warm_up(loaded, sandbox)
        session, chosen = single.Session(loaded, submission), checking.parts_named(loaded, parts)
        if names:
            view = session.view(checking.cases_named(loaded, names, chosen))
        else:
            view = checking.check(session, chosen, practise=not no_practice)
        print_check(view)
        if any(for_ci.values()):
            from grader.ci.outputs import deliver

            deliver(view, submission, practised=not (names or no_practice), **for_ci)
        if out or show:
            page = single.write(view, out)
            click.echo(f"Feedback: {page}")
            if show:
                import webbrowser

                webbrowser.open(page.resolve().as_uri())
    if view.result.score is None:
        raise click.exceptions.Exit(HOST_EXIT_CODE)
    raise click.exceptions.Exit(1 if any(case.falls_short for case in view.cases) else 0)
