"""The coarse results that a student gets for hidden cases.

A submission learns a hidden maze by acting in it, so whatever it can steer can carry the maze out:
its number of steps, its quality, the line and type of a crash, the mistakes that it makes, and its
partial points. A hidden result is therefore built anew here, from a few choices. The manual counts
the bits in them, and a new choice must be added to that count.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.assignment.parts import Part
from grader.core.records import Failure, Finding
from grader.core.results import CaseResult
from grader.findings.naming import SEVERAL, UNKNOWN, worded
from grader.grading.scoring import ScoredCase

_FAILURES = {
    "error": (
        "Your code crashed on a hidden case.",
        "Look for something that is true of only some cases, such as the size of the maze, a free "
        "cell in a corner, or a state that training has visited.",
    ),
    "timeout": (
        "Your code ran out of time on a hidden case.",
        "Look for a loop that may never end on some mazes, or that is too slow for a larger one.",
    ),
    "memory": (
        "Your code ran out of memory on a hidden case.",
        "Look for a list or a table that grows with the size of the maze or the number of steps.",
    ),
    "invalid": (
        "Your code gave no valid answer on a hidden case.",
        "Check that your answer has the form that the task asks for, whatever the maze is.",
    ),
}


class Coarse(NamedTuple):
    result: CaseResult
    failure: Failure | None


def coarse_results(part: Part, cases: Sequence[ScoredCase], points: float) -> Iterator[Coarse]:
    """One for each hidden case among a part's `cases`. `points` is the part's score, as shown."""
    hidden = [one for one in cases if one.case.hidden]
    public = [one for one in cases if not one.case.hidden]
    known = _public_findings(cases)
    named = _mistake_to_name(part, [one for one in hidden if not _shares(one, known)])
    share = _average_share(cases, points)
    for one in hidden:
        findings = known if _shares(one, known) else ()
        if named and _first_mistake(part, one) == named:
            findings = findings or (named,)
        if one.failure and not any(other.result.falls_short for other in public):
            findings = known
        failure = one.failure and _failure(one, public)
        yield Coarse(_result(one.result, share, findings, failure), failure)


def _result(
    exact: CaseResult, share: float, findings: tuple[Finding, ...], failure: Failure | None
) -> CaseResult:
    return CaseResult(
        name=exact.name,
        part=exact.part,
        hidden=True,
        status=exact.status,
        points=share * exact.max_points if exact.status == "partial" else exact.points,
        max_points=exact.max_points,
        findings=findings,
        reason=failure.reason if failure else exact.reason,
    )


def _average_share(cases: Sequence[ScoredCase], points: float) -> float:
    """The share of their points that the partly passed hidden cases earned together."""
    results = [one.result for one in cases]
    pooled = [one for one in results if one.hidden and one.status == "partial"]
    others = sum(one.points or 0.0 for one in results if one not in pooled)
    most = sum(one.max_points for one in pooled)
    return min(max((points - others) / most, 0.0), 1.0) if most else 0.0


def _costly_findings(case: ScoredCase) -> list[Finding]:
    if case.result.status not in ("partial", "failed"):
        return []
    return [finding for finding in case.result.findings if not finding.staff_only]


def _public_findings(cases: Sequence[ScoredCase]) -> tuple[Finding, ...]:
    """What public runs showed: the public cases, a practice case, or else a public probe.

    Lines do not make a finding public: they are put on whatever a hidden run showed, too.
    """
    public = [f for one in cases if not one.case.hidden for f in _costly_findings(one)]
    practised = [f for one in cases for f in one.from_practice if not f.staff_only]
    probed = [
        finding.but(detail="", evidence=(), facts={})
        for one in cases
        for finding in one.result.findings
        if finding.step and finding.step.public
    ]
    first: dict[str, Finding] = {}
    for finding in public or practised or probed:
        first.setdefault(finding.code, finding)
    return tuple(first.values())


def _shares(case: ScoredCase, known: tuple[Finding, ...]) -> bool:
    """Whether the case fell short, and nothing speaks for a cause other than the `known` ones."""
    codes = {finding.code for finding in _costly_findings(case)} - {UNKNOWN, SEVERAL}
    agrees = not codes or any(finding.code in codes for finding in known)
    return bool(known) and case.result.status in ("partial", "failed") and agrees


def _mistake_to_name(part: Part, cases: Sequence[ScoredCase]) -> Finding | None:
    """One mistake that only hidden cases showed.

    Choosing among all mistakes tells about 8 bits. So a run may choose only when it gives up its
    points, which then tell nothing. Otherwise a second case must show the same mistake, and runs
    on different mazes cannot agree on what to say about one of them.
    """
    mistakes = [(found, one) for one in cases if (found := _first_mistake(part, one))]
    counts = Counter(found.code for found, _ in mistakes)
    allowed = (f for f, one in mistakes if counts[f.code] > 1 or one.result.status == "failed")
    return max(allowed, key=lambda found: counts[found.code], default=None)


def _first_mistake(part: Part, case: ScoredCase) -> Finding | None:
    """In fixed words: those of the catalogue, or those of the instructor's own check."""
    own = {f"check-{check.name}": check.message for check in part.own_checks}
    for finding in _costly_findings(case):
        bare = Finding(code=finding.code, message=own.get(finding.code, ""))
        if finding.code not in (UNKNOWN, SEVERAL):
            bare = worded(bare.but(wording=finding.wording))
        if bare.message:
            return bare
    return None


def _failure(case: ScoredCase, public: Sequence[ScoredCase]) -> Failure:
    """The first public failure of this kind if it is the same one, and otherwise only the kind."""
    failure, record = case.failure, case.record
    assert failure and record
    alike = (one.failure for one in public if one.failure and one.failure.status == failure.status)
    first = next(alike, None)
    # A limit stops one endless loop on a different line each time.
    if first and (first.reason == failure.reason or failure.status in ("timeout", "memory")):
        return first
    never_saw_the_case = not record.loaded and failure.status in ("error", "invalid")
    if never_saw_the_case:
        return failure.but(text="")
    reason, hint = _FAILURES.get(failure.status, (failure.reason, ""))
    return Failure(status=failure.status, reason=reason, hint=hint)
