"""What each reader may see. Reports are given these views and nothing else.

An agent learns a hidden maze by acting in it, so anything it writes there can carry the maze out.
A student's view of a hidden case holds only what the grader made.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grader.assignment.loading import Assignment
from grader.cases.case import Case
from grader.core.records import Failure, Finding, Record
from grader.core.results import CaseResult, SubmissionResult
from grader.figures.kinds import Figure
from grader.grading.scoring import ScoredCase


@dataclass(frozen=True)
class CaseView:
    assignment: Assignment = field(repr=False)
    result: CaseResult
    failure: Failure | None = None
    case: Case | None = None
    """None where the reader may not see the world."""
    record: Record | None = None
    """Likewise."""
    practice: Case | None = None
    """For a hidden case that was not passed: a public one of the same kind."""

    @property
    def output(self) -> str:
        return self.record.output if self.record else ""

    @cached_property
    def figures(self) -> list[Figure]:
        if self.case is None or self.record is None or self.record.failure:
            return []
        return self.assignment.part_of(self.case).interface.figures(self.case, self.record)


@dataclass(frozen=True)
class View:
    """One submission, for one reader."""

    assignment: Assignment
    """Reports take only its name, title, interface, limits, scoring and points from it."""
    result: SubmissionResult
    cases: tuple[CaseView, ...]
    for_staff: bool = False


def for_staff(
    assignment: Assignment, result: SubmissionResult, cases: Sequence[ScoredCase]
) -> View:
    views = (CaseView(assignment, one.result, one.failure, one.case, one.record) for one in cases)
    return View(assignment, result, tuple(views), for_staff=True)


def for_student(
    assignment: Assignment,
    result: SubmissionResult,
    cases: Sequence[ScoredCase],
    practice: Mapping[str, Case],
) -> View:
    views = tuple(_students_view(assignment, scored, practice) for scored in cases)
    result = result.model_copy(update={"cases": tuple(view.result for view in views)})
    return View(assignment, result, views)


def _students_view(
    assignment: Assignment, scored: ScoredCase, practice: Mapping[str, Case]
) -> CaseView:
    case, record, failure = scored.case, scored.record, scored.failure
    findings = [finding for finding in scored.result.findings if not finding.staff_only]
    if case.hidden:
        findings = list(map(_without_particulars, findings))
    result = scored.result.model_copy(update={"findings": tuple(findings)})
    if not case.hidden:
        return CaseView(assignment, result, failure, case, record)
    if failure:
        failure = failure.model_copy(update={"text": "", "frames": failure.frames[-1:]})
    similar = None if result.status == "passed" else practice.get(case.label)
    return CaseView(assignment, result, failure, practice=similar)


def _without_particulars(finding: Finding) -> Finding:
    step = finding.step if finding.step and finding.step.public else None
    return finding.model_copy(update={"detail": "", "evidence": (), "facts": {}, "step": step})
