"""Scores: pure functions of records and the assignment."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from grader.assignment import own_checks
from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.cases.case import Case
from grader.core.records import Failure, Finding, Record
from grader.core.results import Adjustment, CaseResult, Check, Status, SubmissionResult
from grader.core.student import Student
from grader.findings.naming import worded

_NEAR = 0.005
_DIGITS = 9


@dataclass(frozen=True)
class ScoredCase:
    case: Case
    result: CaseResult
    records: tuple[Record, ...]
    """One for each attempt; none if the case is void."""
    from_practice: tuple[Finding, ...] = ()
    """For a hidden case whose fault no public case shows, the findings of a practice case."""

    @property
    def record(self) -> Record | None:
        """The attempt that counts."""
        return self.records[self.result.attempt - 1] if self.records else None

    @property
    def failure(self) -> Failure | None:
        return self.record.failure if self.record else None


def credits(assignment: Assignment, case: Case, record: Record) -> dict[str, float]:
    """From 0 to 1 for each of the interface's checks."""
    part = assignment.part_of(case)
    if record.failure:
        return dict.fromkeys(part.weights, 0.0)
    return dict(part.interface.credit(case, record, part.scoring))


def wants_another_attempt(assignment: Assignment, case: Case, records: Sequence[Record]) -> bool:
    """Luck and the step clock bear only on a run that steps, so no other is tried again."""
    if not records:
        return not case.void
    last, part = records[-1], assignment.part_of(case)
    if len(records) == part.interface.attempts or not last.steps:
        return False
    return not meets_checks(assignment, case, last)


def meets_checks(assignment: Assignment, case: Case, record: Record) -> bool:
    """The instructor's own checks count as met, so that changing one never causes a run."""
    part = assignment.part_of(case)
    met = {check.name: 1.0 for check in part.own_checks}
    return _share(part, met | credits(assignment, case, record)) >= 1


def score_cases(
    assignment: Assignment, cases: Sequence[Case], attempts: Sequence[Sequence[Record]]
) -> tuple[ScoredCase, ...]:
    """Score one submission's cases, given each one's attempts."""
    pairs = list(zip(cases, attempts, strict=True))
    joint = {part.name: _joint_credit(part, pairs) for part in assignment.parts}
    return tuple(
        score_case(assignment, case, records, joint[case.part] if case.points else None)
        for case, records in pairs
    )


def _joint_credit(
    part: Part, pairs: Sequence[tuple[Case, Sequence[Record]]]
) -> Mapping[str, float] | None:
    counted = [own[-1] for case, own in pairs if case.part == part.name and case.points and own]
    return part.interface.joint_credit(counted, part.scoring) if counted else None


def score_case(
    assignment: Assignment,
    case: Case,
    records: Sequence[Record],
    joint: Mapping[str, float] | None = None,
) -> ScoredCase:
    if not records:
        void = CaseResult(
            name=case.name,
            part=case.part,
            hidden=case.hidden,
            status="skipped",
            points=case.points,
            max_points=case.points,
            reason="This case was voided, so everyone gets its points.",
        )
        return ScoredCase(case, void, ())
    results = (_result(assignment, case, records, number, joint) for number in range(len(records)))
    return ScoredCase(case, max(results, key=_rank), tuple(records))


def score_submission(
    student: Student, cases: Sequence[ScoredCase], digest: str, notes: Sequence[str]
) -> SubmissionResult:
    points = [scored.result.points for scored in cases]
    earned = None if None in points else to_cents(math.fsum(filter(None, points)))
    return SubmissionResult(
        id=student.id,
        score=earned,
        max_score=to_cents(math.fsum(scored.result.max_points for scored in cases)),
        cases=tuple(scored.result for scored in cases),
        earned=earned,
        student=student,
        digest=digest,
        notes=tuple(notes),
    )


def adjusted(
    result: SubmissionResult, adjustments: Sequence[Adjustment], manual_points: float
) -> SubmissionResult:
    """With what staff added or took away. Only an override gives a score where there was none."""
    known = result.earned is not None or any(one.kind == "override" for one in adjustments)
    total = math.fsum([result.earned or 0.0, *(one.points for one in adjustments)])
    changes = {
        "score": to_cents(total) if known else None,
        "max_score": to_cents(result.max_score + manual_points),
        "adjustments": tuple(adjustments),
    }
    return result.but(**changes)


def to_cents(points: float) -> float:
    """Two decimals, with halves rounded up as a student would round them."""
    return float(Decimal(f"{points:.{_DIGITS}f}").quantize(Decimal("0.01"), ROUND_HALF_UP)) + 0.0


def _share(part: Part, credit: dict[str, float]) -> float:
    return round(sum(weight * credit[name] for name, weight in part.weights.items()), _DIGITS)


def _result(
    assignment: Assignment,
    case: Case,
    records: Sequence[Record],
    number: int,
    joint: Mapping[str, float] | None,
) -> CaseResult:
    record, part = records[number], assignment.part_of(case)
    heeded = (one for one in record.findings if part.weights.get(one.check, 1))
    record = record.but(findings=tuple(map(worded, heeded)))
    credit, findings = credits(assignment, case, record) | dict(joint or {}), record.findings
    for own in () if record.failure else part.own_checks:
        credit[own.name], found = own_checks.judge(assignment.folder, own, case, record)
        findings += found
    share = _share(part, credit)
    status: Status = "passed" if share >= 1 else "partial" if share > 0 else "failed"
    status = record.failure.status if record.failure else status
    checks = (
        Check(
            name=name,
            credit=credit[name],
            points=round(case.points * weight * credit[name], _DIGITS),
            max_points=round(case.points * weight, _DIGITS),
        )
        for name, weight in part.weights.items()
    )
    return CaseResult(
        name=case.name,
        part=case.part,
        hidden=case.hidden,
        status=status,
        points=None if status == "grader_error" else round(case.points * share, _DIGITS),
        max_points=case.points,
        quality=record.quality,
        steps=record.steps,
        findings=findings,
        reason=record.failure.reason if record.failure else "",
        is_absent=bool(record.failure and record.failure.is_absent),
        checks=tuple(checks),
        attempt=number + 1,
        attempts=len(records),
        may_vary=any(one.may_vary for one in records),
        near_threshold=bool(case.points) and _is_near_threshold(part, case, record),
    )


def _is_near_threshold(part: Part, case: Case, record: Record) -> bool:
    """Whether quality is next to a threshold, and that threshold bears on the credit."""
    scoring = part.scoring
    edges = (scoring.full_at, scoring.none_at)
    if record.quality is None or all(abs(record.quality - edge) >= _NEAR for edge in edges):
        return False
    below, above = (
        scoring.model_copy(update={"full_at": edges[0] + shift, "none_at": edges[1] + shift})
        for shift in (-_NEAR, _NEAR)
    )
    credit = part.interface.credit
    return credit(case, record, below) != credit(case, record, above)


def _rank(result: CaseResult) -> tuple[bool, bool, float, float]:
    """An attempt that the host spoilt might have been the better one, so nothing is scored."""
    credit = sum(check.credit for check in result.checks) if not result.points else result.points
    quality = -math.inf if result.quality is None else result.quality
    return result.points is None, result.status == "passed", credit, quality
