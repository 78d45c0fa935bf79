"""Tells the instructor what was inferred, and what is left for them to do."""

from collections.abc import Iterator

from grader.assignment.loading import FILE, SUPPORT
from grader.authoring.inference.draft import FILL_IN, Draft, as_code
from grader.authoring.inference.homework import Homework
from grader.authoring.inference.search import ANOTHER_ALGORITHM, Outcome
from grader.authoring.inference.task_text import calls_of, title_of
from grader.authoring.inference.writing import parameters_of
from grader.core.records import Finding, Line
from grader.findings import naming
from grader.inside.wire import ADAPTER
from grader.reports.console import paragraph, say

_FAMILIES = {
    "loop": "runs its own training loop",
    "update": "acts and learns in the adapter's loop",
    "callback": "learns and returns its next action, in the adapter's loop",
    "planner": "is handed a model",
}


def print_homework(homework: Homework) -> None:
    for name, outcome in homework.parts.items():
        draft = outcome.draft
        say((f"Part {name}: ", "bold"), f"{draft.subject.name} is {title_of(draft)}")
        for line in _inferred(draft):
            paragraph(line, indent=2)
        for line in _verdict(outcome):
            paragraph(line, "good" if outcome.passes else "bad", indent=2)
        say()
    for outcome in homework.left_out:
        subject = f"{outcome.draft.subject.name}, at {_definition(outcome.draft)}"
        paragraph(f"Not graded: {subject}. {_why_left_out(outcome)}")
    emptied = ", ".join(homework.emptied)
    paragraph(f"The starter lacks the bodies of {emptied}. Read it before you release it.")
    if homework.updates_kept:
        places = "; ".join(homework.updates_kept)
        paragraph(
            f"The starter still has what looks like an update of values. See {places}.", "bad"
        )
    if installed := homework.libraries.installed:
        paragraph(f"Students' code may import {as_code(installed)}.")
    if absent := homework.libraries.absent:
        paragraph(
            f"Not installed here, so the task tells students not to rely on: {as_code(absent)}."
        )
    if homework.support:
        names = ", ".join(module.name for module in homework.support)
        paragraph(f"Students can read these files, which are in {SUPPORT}/: {names}.")


def _inferred(draft: Draft) -> Iterator[str]:
    yield f"It is at {_definition(draft)}, and {_FAMILIES[draft.subject.family]}."
    yield f"Calls: {'; '.join(calls_of(draft))}"
    yield f"World: {draft.world.described}"
    yield "Parameters: " + ", ".join(f"{name} = {v}" for name, v in parameters_of(draft).items())
    for rate, formula in draft.schedules.items():
        yield f"Schedule: {rate} = {formula}"
    if "initial_value" in draft.keys:
        yield f"Initial value: {draft.keys['initial_value']}"
    if draft.replaced:
        yield f"Sets in each student's file: {as_code(draft.replaced)}. The task says so."
    if draft.not_offered:
        yield f"The graded world lacks {as_code(draft.not_offered)}. The task says so."
    yield from draft.notes


def _verdict(outcome: Outcome) -> Iterator[str]:
    draft = outcome.draft
    if outcome.passes:
        yield "It earns full marks in trial runs."
    elif outcome.failure and "ModuleNotFoundError" in outcome.failure.reason:
        yield f"It needs a module that is not available in grading. {outcome.failure.text}"
        yield (
            f"Install it where the grader is installed, and list it at the top of {FILE}, as in "
            '`imports = ["pandas"]`. If the module is your own, put it beside the solution.'
        )
    elif outcome.failure:
        yield f"The adapter's call fails. {outcome.failure.reason} {outcome.failure.text}"
        yield f"Correct the solution, or the call in {ADAPTER}."
    elif outcome.refusal:
        yield f"No trial passes: {outcome.refusal}."
    for finding in outcome.findings:
        yield from _mistake(draft, naming.worded(finding))
    for name in draft.unused_decays if outcome.earns_full_marks else ():
        yield f"The solution has a bug. It is given `{name}`, but its epsilon never changes."
    for gap in draft.gaps:
        where = "" if FILE in gap else f" in {ADAPTER}"
        yield f"Fill in {gap}. The place is marked {FILL_IN}{where}."
    if not draft.is_algorithm_known:
        yield f"Fill in the part's algorithm. The place is marked {FILL_IN} in {FILE}."


def _why_left_out(outcome: Outcome) -> str:
    if outcome.draft.gaps:
        return f"It is not clear {outcome.draft.gaps[0].removesuffix(f' in {FILE}')}."
    if codes := ", ".join(finding.code for finding in outcome.findings):
        return f"By itself, it does not pass as {outcome.draft.algorithm} ({codes})."
    return next(_verdict(outcome))


def _mistake(draft: Draft, finding: Finding) -> Iterator[str]:
    is_sure = draft.is_algorithm_known and (finding.code != naming.UNKNOWN or bool(finding.lines))
    lead = "The solution has a bug" if is_sure else f"Graded as {draft.algorithm}, it falls short"
    hint = finding.hint if is_sure and not finding.lines else ""
    sentences = (finding.message, finding.detail, hint)
    yield f"{lead} ({finding.code}). {' '.join(filter(None, sentences))}"
    if finding.lines:
        about = "" if finding.lines[1:] else finding.about_lines
        yield f"See {'; '.join(_place(draft, line) for line in finding.lines[:3])}. {about}"
    if finding.code in ANOTHER_ALGORITHM:
        yield f"If you meant that algorithm, change the part's `algorithm` in {FILE}."


def _definition(draft: Draft) -> str:
    return draft.subject.code.module.place(draft.subject.definition.lineno)


def _place(draft: Draft, line: Line) -> str:
    """By the name that the instructor's file has."""
    module = draft.subject.code.module
    file = module.path.name if line.file == module.saved_name else line.file
    return line.model_copy(update={"file": file}).place
