"""What a submission's results mean: the verdict, each cause once, and what to run next."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grader.assignment.loading import SHIPPED
from grader.core.records import Frame
from grader.core.results import CaseResult
from grader.grading.disclosure import CaseView, View
from grader.reports import words
from grader.sandbox.trial import CLOCK_STEPS


@dataclass(frozen=True)
class Cause:
    """One failure or finding, with every case that showed it. The particulars are the first's."""

    message: str
    hint: str = ""
    detail: str = ""
    evidence: tuple[tuple[str, str], ...] = ()
    frames: tuple[Frame, ...] = ()
    error: str = ""
    """The exception's own words."""
    code: str = ""
    staff_only: bool = False
    cases: list[CaseView] = field(default_factory=list)

    @property
    def lost(self) -> float:
        results = (case.result for case in self.cases)
        return sum(one.max_points - one.points for one in results if one.points is not None)

    @property
    def is_advice(self) -> bool:
        """Whether every case that showed it passed all the same."""
        return not any(falls_short(case.result) for case in self.cases)

    @property
    def is_fault(self) -> bool:
        return self.cases[0].result.status == "grader_error"


def falls_short(case: CaseResult) -> bool:
    return case.status not in ("passed", "skipped")


def causes(view: View) -> list[Cause]:
    """The costliest first. A public case that fell short tells the most, so it gives the words."""
    merged: dict[object, Cause] = {}
    for case in sorted(view.cases, key=lambda one: (one.case is None, not falls_short(one.result))):
        for key, cause in dict(_causes_in(view, case)).items():
            merged.setdefault(key, cause).cases.append(case)
    return sorted(merged.values(), key=lambda one: (not one.is_fault, one.is_advice, -one.lost))


def where(view: View, cause: Cause) -> str:
    """A sentence on the cases that showed a cause."""
    names = [case.result.name for case in cause.cases]
    everywhere = 1 < len(names) == sum(case.status != "skipped" for case in view.result.cases)
    seen = "Seen on every case" if everywhere else f"Seen on {words.joined(names)}"
    return f"{seen}; {words.counted(cause.lost, 'point')} lost there." if cause.lost else f"{seen}."


def tally(view: View) -> str:
    """Such as `2 of 3 cases passed`."""
    statuses = [case.status for case in view.result.cases if case.status != "skipped"]
    return f"{statuses.count('passed')} of {words.counted(len(statuses), 'case')} passed"


def facts(case: CaseResult) -> list[str]:
    """The figures of one case, each as a phrase."""
    phrases = (
        case.max_points and f"{words.case_points(case)} points",
        case.quality is not None and f"quality {words.quality(case.quality)}",
        case.steps and words.counted(case.steps, "step"),
        case.attempts > 1 and f"attempt {case.attempt} of {case.attempts}",
    )
    return [phrase for phrase in phrases if isinstance(phrase, str)]


def command(view: View, case: str) -> str:
    """Runs one public or practice case. An instructor's own folder is private, and is not named."""
    name = view.assignment.folder.name if is_shipped(view) else "."
    return shlex.join(["grader", "check", name, view.assignment.entries[0], "--case", case])


def is_shipped(view: View) -> bool:
    return view.assignment.folder.parent == SHIPPED


def case_to_try(cause: Cause) -> str | None:
    """The name of a case that the student can run, to see the cause for themselves."""
    short = [case for case in cause.cases if falls_short(case.result) and not cause.is_fault]
    public = [case.result.name for case in short if not case.result.hidden]
    return next(iter(public + [case.practice.name for case in short if case.practice]), None)


def attempts_rule(view: View) -> str:
    """Empty for an interface that gives one attempt."""
    if all(part.interface.attempts < 2 for part in view.assignment.parts):
        return ""
    config, (first, second) = view.assignment.config, CLOCK_STEPS
    if config.clock != "steps" or not any(
        part.interface.is_timed for part in view.assignment.parts
    ):
        return "A case that falls short gets a second attempt, and the better one counts."
    return (
        f"The clock counts steps: {config.limits.seconds:g} s pass in {first:,}. A case that falls "
        f"short gets a second attempt, with {second:,}, and the better one counts."
    )


def hidden_worth(view: View) -> str:
    """For a check, which runs no hidden case: what is still at stake."""
    worth = view.assignment.hidden_points
    if not worth or any(case.hidden for case in view.result.cases):
        return ""
    return f"The hidden cases, which only grading runs, are worth {words.counted(worth, 'point')}."


def _causes_in(view: View, case: CaseView) -> Iterator[tuple[object, Cause]]:
    if failure := case.failure:
        # A limit stops one endless loop on a different line each time.
        limit = failure.status in ("timeout", "memory")
        key = failure.status, failure.hint if limit else failure.reason
        yield key, Cause(failure.reason, failure.hint, frames=failure.frames, error=failure.text)
    for one in case.result.findings:
        cause = Cause(one.message, one.hint, one.detail, one.evidence)
        yield one.code, replace(cause, code=one.code, staff_only=one.staff_only)
    explained = failure or any(not one.staff_only for one in case.result.findings)
    if falls_short(case.result) and not explained:
        short = tuple(check.name for check in case.result.checks if check.credit < 1)
        yield short, _shortfall(view, case.result, short)


def _shortfall(view: View, case: CaseResult, checks: tuple[str, ...]) -> Cause:
    """What can still be said when no mistake was recognised."""
    hint = "Start from the pictures of this case, and find where yours parts from the reference."
    if case.hidden:
        hint = (
            "Look for what suits only some cases, such as a fixed size, number of episodes or "
            "reward."
        )
    scoring = view.assignment.config.scoring
    by_quality = checks == ("quality",) and case.quality is not None
    if by_quality and (case.quality or 0.0) < scoring.full_at:
        detail = (
            f"Its quality is {words.quality(case.quality)}, where 1 is optimal and "
            f"{scoring.full_at:g} earns full marks."
        )
        return Cause("It ran to the end, but its result is not good enough yet.", hint, detail)
    kind = "check" if len(checks) == 1 else "checks"
    return Cause(f"It ran to the end, but fell short in the {words.joined(checks)} {kind}.", hint)
