"""What each reader may see. Reports are given these views and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.cases.case import Case
from grader.core.records import Failure, Record
from grader.core.results import CaseResult, SubmissionResult
from grader.core.rounding import apportioned
from grader.figures.kinds import Figure
from grader.findings.naming import FAULTY_LINE
from grader.grading import hidden
from grader.grading.scoring import ScoredCase
from grader.intake.files import Files


@dataclass(frozen=True, eq=False)
class CaseView:
    part: Part = field(repr=False)
    result: CaseResult
    failure: Failure | None = None
    case: Case | None = None
    """None where the reader may not see the world."""
    record: Record | None = None
    """Likewise. Reports take only its output and what its pictures are drawn from."""

    @property
    def output(self) -> str:
        return self.record.output if self.record else ""

    @property
    def falls_short(self) -> bool:
        return self.result.falls_short

    @cached_property
    def figures(self) -> list[Figure]:
        """All that its interface can draw of it."""
        if self.case is None or self.record is None or self.failure:
            return []
        return self.part.interface.figures(self.case, self.record)


@dataclass(frozen=True)
class PartView:
    part: Part
    cases: tuple[CaseView, ...]
    points: float | None
    """In whole cents, so that the parts add up to the score. None after a fault of the grader."""

    @property
    def max_points(self) -> float:
        return sum(case.result.max_points for case in self.cases)

    @property
    def falls_short(self) -> bool:
        return any(case.falls_short for case in self.cases)


@dataclass(frozen=True)
class View:
    """One submission, for one reader."""

    assignment: Assignment
    """Reports take only what the handout tells too."""
    result: SubmissionResult
    parts: tuple[PartView, ...]
    files: Files | None = None
    """None if they were refused."""
    for_staff: bool = False

    @cached_property
    def cases(self) -> tuple[CaseView, ...]:
        return tuple(case for part in self.parts for case in part.cases)

    def of_case(self, case: CaseView) -> "View":
        """The same, as if it had no other case."""
        return replace(self, parts=(PartView(case.part, (case,), case.result.points),))


def for_staff(
    assignment: Assignment,
    result: SubmissionResult,
    cases: Sequence[ScoredCase],
    files: Files | None = None,
) -> View:
    parts = (
        PartView(part, tuple(_whole(part, one) for one in own), points)
        for part, own, points in _by_part(assignment, cases)
    )
    return View(assignment, result, tuple(parts), files, for_staff=True)


def for_student(
    assignment: Assignment,
    result: SubmissionResult,
    cases: Sequence[ScoredCase],
    files: Files | None = None,
) -> View:
    show = assignment.config.feedback.show
    parts = tuple(_students_part(*one, show) for one in _by_part(assignment, cases))
    shown = {
        "cases": tuple(case.result for part in parts for case in part.cases),
        "fix": result.fix if show == "fix" else None,
        "one_edit_from_full_marks": False,
    }
    return View(assignment, result.but(**shown), parts, files)


def _by_part(
    assignment: Assignment, cases: Sequence[ScoredCase]
) -> list[tuple[Part, list[ScoredCase], float | None]]:
    """Each part that has one of the cases, with its cases and its points."""
    groups = [(p, [one for one in cases if one.case.part == p.name]) for p in assignment.parts]
    points = apportioned([sum(one.result.points or 0.0 for one in own) for _, own in groups])
    return [
        (part, own, None if any(one.result.points is None for one in own) else earned)
        for (part, own), earned in zip(groups, points, strict=True)
        if own
    ]


def _whole(part: Part, scored: ScoredCase) -> CaseView:
    return CaseView(part, scored.result, scored.failure, scored.case, scored.record)


def _students_part(
    part: Part, cases: Sequence[ScoredCase], points: float | None, show: str
) -> PartView:
    earned = round(sum(one.result.points or 0.0 for one in cases), 2) if points is None else points
    coarse = hidden.coarse_results(part, cases, earned)
    views = (CaseView(part, *next(coarse)) if c.case.hidden else _whole(part, c) for c in cases)
    return PartView(part, tuple(_limited(view, show) for view in views), points)


def _limited(view: CaseView, show: str) -> CaseView:
    """Without what is for staff, and without what `[feedback] show` keeps back."""
    findings = [one for one in view.result.findings if not one.staff_only]
    if show == "cause":
        findings = [one.with_lines_of(None) for one in findings if one.code != FAULTY_LINE]
    return replace(view, result=view.result.but(findings=tuple(findings)))
