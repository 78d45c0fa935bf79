"""What `grader grade` prints."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from grader.core.phrases import counted, format_number, joined
from grader.core.results import Outcome, Results
from grader.reports import console
from grader.reports.console import paragraph, say
from grader.reports.staff import flags, mistakes, overview

_BAR = 30
_MOST_PROBLEMS = 3
_MOST_FAULTS = 5


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Shows (done, total) on stderr, if that is a terminal. It starts no thread: workers fork."""
    shown = ""

    def show(done: int, total: int) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            filled = _BAR * done // max(total, 1)
            shown = f"Grading [{'=' * filled:<{_BAR}}] {done:,} of {total:,}"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


def print_summary(outcome: Outcome, out: Path) -> None:
    results = outcome.results
    say((f"{results.title}: {counted(len(results.submissions), 'submission')}", "bold"))
    _print_scores(results)
    _print_attention(outcome)
    _print_list("Since the last grading", _lines(outcome.news))
    say()
    runs = f"{counted(outcome.ran, 'run')} made, {outcome.reused:,} reused."
    paragraph(f"{runs} Protection: {results.sandbox}.")
    systems = sorted({one.student.system.title() for one in results.submissions} - {""})
    paragraph(", ".join(systems), lead="Read as a download from: ")
    paragraph(", ".join(map(str, outcome.sheets)), lead="Sheets applied: ")
    if outcome.changed is not None:
        changes = f"{counted(outcome.changed, 'score')} changed: see {out / 'changes.csv'}"
        say(changes if outcome.changed else "No score changed.")
    say()
    console.table(
        [
            ["Overview", (str(out / "index.html"), "bold")],
            ["Grades", str(out / "grades.csv")],
            ["For students", str(out / "feedback")],
        ]
    )


def _print_scores(results: Results) -> None:
    if figures := overview.statistics_of(results):
        paragraph(
            "Out of {top}: median {median}, mean {mean}; {full marks} with full marks, {zero} with "
            "zero.".format(top=format_number(overview.max_score(results)), **figures)
        )
    common = mistakes.commonest(results)[:_MOST_PROBLEMS]
    lines = [f"{counted(one.students, 'student')}: {one.message}" for one in common]
    _print_list("Commonest mistakes", lines)


def _print_attention(outcome: Outcome) -> None:
    results = outcome.results
    groups = {
        "No score, and left out of exports": [s.id for s in results.submissions if s.score is None],
        "On the roster, with no submission": list(results.missing),
    }
    unmatched = set(results.unmatched)
    for one in results.submissions:
        for flag in () if one.id in outcome.reviewed else flags.flags_of(one, one.id in unmatched):
            groups.setdefault(flag.title, []).append(one.id)
    faults = [f"Fault of this machine: {fault}" for fault in outcome.faults[:_MOST_FAULTS]]
    for entry in results.left_out:
        groups.setdefault(f"Left out, because {entry.reason}", []).append(entry.name)
    _print_list("Look at these", [*_lines(groups), *results.notes, *faults])


def _lines(groups: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{title} ({len(ids):,}): {joined(ids)}" for title, ids in groups.items() if ids]


def _print_list(title: str, lines: list[str]) -> None:
    if lines:
        say()
        say((title, "bold"))
    for line in lines:
        paragraph(line, lead="- ")
