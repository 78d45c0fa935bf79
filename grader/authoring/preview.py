"""Prints an assignment's cases, and what `validate` finds."""

import os
from collections.abc import Iterator, Sequence

from grader.assignment.loading import Assignment
from grader.authoring.validation import Verdict
from grader.cases import fairness
from grader.cases.case import Case, NamedWorld
from grader.core.phrases import counted
from grader.reports import console
from grader.reports.console import paragraph, say


def is_private() -> bool:
    """Whether output goes to someone's own screen, and not into a log that is kept."""
    return console.is_terminal() and not os.environ.get("CI")


def print_cases(assignment: Assignment, cases: Sequence[Case], show_hidden: bool) -> None:
    for case in cases:
        kind = "hidden" if case.hidden else "public"
        say((case.label, "bold"), f"  {kind}, {counted(case.points, 'point')}")
        if show_hidden or not case.hidden:
            for line in _description(assignment, case):
                say("    ", line)
        for caution in assignment.part_of(case).interface.cautions(case):
            paragraph(caution, lead="    Warning: ")
    if not show_hidden and any(case.hidden for case in cases):
        say(("Hidden cases are drawn only on a terminal, or with --show-hidden.", "dim"))
    say()


def print_verdict(name: str, verdict: Verdict) -> None:
    lead = f"{'ok' if verdict.holds else 'UNFAIR':8}{name:10}"
    paragraph(verdict.lines[0], "good" if verdict.holds else "bad", lead=lead)
    for line in verdict.lines[1:]:
        paragraph(line, indent=len(lead))


def _description(assignment: Assignment, case: Case) -> Iterator[str]:
    if case.source is None:
        yield case.parameters.model_dump_json()
        return
    if isinstance(case.source, NamedWorld):
        yield case.source.name
    yield from (" ".join(row) for row in case.world.layout or ())
    if "quality" in assignment.part_of(case).weights and not fairness.flaw(case.yardstick):
        blind, quality = fairness.best_blind(case.yardstick)
        yield (
            f"Optimal return {case.yardstick.optimal_return:.3g}. "
            f"The best blind policy {blind}: quality {quality:.2f}."
        )
