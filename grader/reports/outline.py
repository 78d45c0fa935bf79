"""What every report says around the causes: how the score adds up, and what to run next."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple

from grader.core.phrases import counted, format_number
from grader.core.results import Adjustment, Check, FollowThrough
from grader.grading.disclosure import CaseView, View
from grader.reports import words
from grader.reports.causes import Cause
from grader.sandbox.trial import CLOCK_STEPS


class ScoreRow(NamedTuple):
    """A row of the sum that gives the score."""

    title: str
    comment: str
    amount: str


def score_rows(view: View) -> list[ScoreRow]:
    """Empty where the score is simply what the cases earned."""
    result = view.result
    entries = [
        *(follow_through(one) for one in result.follow_through),
        *(_adjusted(view, one) for one in result.adjustments),
    ]
    if to_come := points_to_come(view):
        comment = "Staff award these by hand, and have not done so yet."
        entries.append(
            ScoreRow(words.ADJUSTMENTS["manual"], comment, f"up to {format_number(to_come)}")
        )
    if entries and result.earned is not None:
        earned = sum(part.points or 0.0 for part in view.parts)
        amount = f"{format_number(earned)} of {format_number(_for_cases(view))}"
        entries.insert(0, ScoreRow("Earned on the cases", "", amount))
    return entries


def follow_through(marks: FollowThrough) -> ScoreRow:
    work = f"the part {marks.part}" if marks.part else "your code"
    comment = (
        f"With {counted(marks.edits, 'small mistake')} fixed, {work} earns more, so you get "
        "some of the lost points back."
    )
    return ScoreRow("Follow-through marks", comment, words.signed(marks.points))


def points_to_come(view: View) -> float:
    """The manual points that the score is out of, while staff have yet to decide on them."""
    decided = any(one.kind in ("manual", "override") for one in view.result.adjustments)
    return 0.0 if decided else _for_staff_to_give(view)


def tally(cases: Iterable[CaseView]) -> str:
    """Such as `2 of 3 cases passed`."""
    statuses = [case.result.status for case in cases if case.result.status != "skipped"]
    return f"{statuses.count('passed')} of {counted(len(statuses), 'case')} passed"


def facts(case: CaseView) -> list[str]:
    """What else is known of a case, in sentences."""
    result = case.result
    second = f"It was run {result.attempts} times, and run {result.attempt} was the better one."
    sentences = (
        words.quality_sentence(result, case.part.scoring),
        result.steps and f"Your code took {counted(result.steps, 'step')}.",
        result.attempts > 1 and second,
        may_vary(case) and words.MAY_VARY,
    )
    return [sentence for sentence in sentences if isinstance(sentence, str) and sentence]


def checks(case: CaseView) -> list[Check]:
    """Those that count, if there are several and the run gave them an answer to judge."""
    counted = [check for check in case.result.checks if case.part.weights[check.name]]
    return counted if len(counted) > 1 and not case.failure else []


def may_vary(case: CaseView) -> bool:
    """That a run was stopped at the time limit says enough."""
    return case.result.may_vary and not case.failure


def command(view: View, cause: Cause) -> str:
    """The `grader check` that shows a cause. An instructor's own folder is private, and is `.`."""
    if cause.is_advice or cause.is_fault or view.files is None:
        return ""
    first, contents = cause.cases[0], view.files.contents
    name = view.assignment.folder.name if view.assignment.is_shipped else "."
    alone = len(contents) == 1 and first.part.file in contents
    work = view.files.locate(first.part.file, 1 << 30).file if alone else "."
    options = ["--part", first.part.name] if first.part.name else []
    options += [] if first.result.hidden else ["--case", first.result.name]
    return shlex.join(["grader", "check", name, work, *options])


def attempts_rule(view: View) -> str:
    """Empty where each case gets one attempt."""
    interfaces = [part.part.interface for part in view.parts if part.part.interface.attempts > 1]
    if not interfaces:
        return ""
    config, (first, second) = view.assignment.config, CLOCK_STEPS
    if config.clock != "steps" or not any(one.is_timed for one in interfaces):
        return "A case that does not pass is run a second time, and the better run counts."
    return (
        f"The clock that your code sees is simulated: {config.limits.seconds:g} s pass in "
        f"{first:,} steps. A case that does not pass is run a second time, with {second:,} steps, "
        "and the better run counts."
    )


def about_public(view: View) -> str:
    """Why some cases have no points beside them, where others do."""
    is_mixed = len({bool(case.result.max_points) for case in view.cases}) > 1
    return "A case with no points beside it is there only to give you feedback." if is_mixed else ""


def about_hidden(view: View) -> str:
    """For a student who lost points on hidden cases: why so little is said of those."""
    short = [case.result for case in view.cases if case.falls_short and case.result.hidden]
    if view.for_staff or not short:
        return ""
    text = "Hidden cases show only a result and points, so that they stay hidden."
    if sum(case.status == "partial" for case in short) > 1:
        text += " Those that partly passed show their average share of the points."
    return text


def hidden_worth(view: View) -> str:
    """For a check, which runs no hidden case: what is still at stake."""
    worth = view.assignment.hidden_points
    if not worth or any(case.result.hidden for case in view.cases):
        return ""
    return f"The hidden cases, which only grading runs, are worth {counted(worth, 'point')}."


def _for_cases(view: View) -> float:
    return sum(part.max_points for part in view.parts)


def _for_staff_to_give(view: View) -> float:
    """`check` leaves the manual points out of its score."""
    most = view.assignment.config.manual_points
    return most if view.result.max_score - _for_cases(view) > most / 2 else 0.0


def _adjusted(view: View, one: Adjustment) -> ScoreRow:
    amount = words.signed(one.points)
    if one.kind == "override":
        amount = format_number(view.result.score or 0.0)
    elif one.kind == "manual" and one.points >= 0 and (most := _for_staff_to_give(view)):
        amount = f"+{format_number(one.points)} of {format_number(most)}"
    return ScoreRow(words.ADJUSTMENTS[one.kind], one.comment, amount)
