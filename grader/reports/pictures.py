"""Chooses the pictures that support a case's result. No other picture is shown."""

from grader.core.records import Training
from grader.figures.kinds import Figure, Shows
from grader.grading.disclosure import CaseView, PartView, View
from grader.reports import words
from grader.reports.causes import Cause

_MOST_ILLUSTRATED = 8


def figures(case: CaseView) -> list[Figure]:
    """Those that show a fault come first."""
    return [figure for shows in _fitting(case) for figure in case.figures if figure.shows == shows]


def figure_for(cause: Cause) -> Figure | None:
    """The picture on a cause's card. A worked step or a failure needs none, and none shows how an
    agent explores.

    A finding that has a subject takes only the picture with that title.
    """
    if (
        cause.finding.step
        or cause.failure
        or cause.is_advice
        or cause.finding.check == "exploration"
    ):
        return None
    *methods, _ = cause.cases[0].part.interface.weights
    wanted = ("fault",) if cause.finding.check in methods else ("fault", "poor result")
    fitting = (one for one in figures(cause.cases[0]) if one.shows in wanted)
    return next((one for one in fitting if cause.finding.subject in ("", one.title)), None)


def illustrated(part: PartView, view: View) -> list[CaseView]:
    """A few cases that fell short, or else the first. That keeps pages small and quick to make."""
    visible = [case for case in part.cases if case.record and not case.failure]
    most = max(_MOST_ILLUSTRATED // len(view.parts), 1)
    return (
        [case for case in visible if case.falls_short][:most] if part.falls_short else visible[:1]
    )


def training(part: PartView) -> Training | None:
    """The run for the slider: one that goes wrong, or a right one if the whole part passed."""
    for case in part.cases:
        if (run := case.record and case.record.training) and run.steps:
            if run.first_wrong is not None and case.falls_short:
                return run
            if run.first_wrong is None and not part.falls_short:
                return run
    return None


def _fitting(case: CaseView) -> tuple[Shows, ...]:
    if not case.falls_short:
        return "agreement", "facts"
    if words.has_low_quality(case.result, case.part.scoring):
        return "fault", "poor result", "facts"
    return "fault", "facts"
