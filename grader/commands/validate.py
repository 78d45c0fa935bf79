"""`grader validate`: an instructor proves an assignment fair before releasing it."""

from pathlib import Path

import click

from grader.commands import _options


@click.command()
@click.argument("assignment")
@click.option(
    "--seeds",
    type=click.IntRange(1, 10_000),
    help="Runs of each right agent on each case. [default: 10, or 1 on the real clock]",
)
@_options.jobs
@click.option(
    "--show-hidden/--no-show-hidden",
    default=None,
    help="Whether to draw hidden mazes. [default: on a terminal, outside CI]",
)
@_options.junit
def validate(
    assignment: str,
    seeds: int | None,
    jobs: int | None,
    show_hidden: bool | None,
    junit: Path | None,
) -> None:
    """Show the mazes, and prove the assignment fair.

    The solution and a textbook learner must earn full marks across seeds, with time and memory to
    spare. The starter, blind policies and known bugs must not. Exits with 0 if it is fair, with 1
    if it is not, and with 2 if it is refused outright.
    """
    from grader.assignment import materials
    from grader.assignment.loading import load
    from grader.authoring import preview
    from grader.authoring.validation import CLAIMS, Validation, open_cases
    from grader.grading import workers
    from grader.reports.console import say

    loaded, verdicts = load(assignment), {}
    with workers.local(loaded, jobs or workers.default_jobs()) as executor:
        cases, throw_away = open_cases(loaded)
        say((loaded.config.title, "bold"))
        for note in materials.borrowed(loaded, "solution", "starter", "examples"):
            say(note)
        if throw_away:
            say("It has no secret, so its hidden cases come from a throw-away one.")
        say()
        shown = preview.is_private() if show_hidden is None else show_hidden
        preview.print_cases(loaded, cases, shown)
        validation = Validation(loaded, cases, executor, seeds)
        for name, claim in CLAIMS.items():
            verdicts[name] = claim(validation)
            preview.print_verdict(name, verdicts[name])
    if junit:
        from grader.ci.junit import of_validation
        from grader.core.saving import save

        save(junit, of_validation(loaded.config.title, verdicts))
    fair = all(verdict.holds for verdict in verdicts.values())
    say()
    say(("The assignment is fair.", "good") if fair else ("The assignment is not fair.", "bad"))
    raise click.exceptions.Exit(0 if fair else 1)
