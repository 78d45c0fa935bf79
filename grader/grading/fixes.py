"""What follows the scoring of a submission's cases: lines, a fix, and follow-through marks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from grader.assignment import materials
from grader.assignment.cases import Cases, practice_tables
from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.cases.case import Case
from grader.core.errors import UsageError
from grader.core.records import Finding, Record
from grader.core.results import FollowThrough, SubmissionResult
from grader.findings.naming import SEVERAL, UNKNOWN
from grader.grading import scoring, searching, task
from grader.grading.scoring import ScoredCase
from grader.grading.searching import SearchTask
from grader.grading.task import Task
from grader.intake.files import Files
from grader.repair.outcome import Change, Outcome

_MOST_PRACTICE_STATES = 200


class Pending(Exception):
    """Work that is needed has been started, and has not finished."""


@dataclass(frozen=True)
class Mending:
    """`done` and `graded` give what is known, or else start the work and raise `Pending`."""

    assignment: Assignment
    files: Files
    cases: Sequence[ScoredCase]
    must_confine: bool
    done: Callable[[str, Callable[[], Record]], Record]
    """Gives the record of the work with this key."""
    graded: Callable[[Files, Sequence[int]], Sequence[ScoredCase]]
    """Scores other files on the cases with these numbers."""
    starter: Callable[[], set[bytes]]
    practice: Callable[[Case], Case | None]
    """These two give `starter_lines` and `practice_case`, which a whole class shares."""

    def pointed_cases(self) -> tuple[ScoredCase, ...]:
        return tuple(map(self._pointed, self.cases))

    def completed(self, result: SubmissionResult) -> SubmissionResult:
        """With its fix, and with the follow-through marks in its score."""
        if not self._outcomes:
            return result
        from grader.repair.patches import diff

        fixed = self._fixed(list(self._outcomes))
        marks = (
            () if result.earned is None else tuple(filter(None, map(self._marks, self._outcomes)))
        )
        is_proved = fixed is not None and self._passes_public_cases(fixed)
        earned = scoring.to_cents(math.fsum([result.earned or 0, *(one.points for one in marks)]))
        changes: dict[str, object] = {"earned": earned, "score": earned} if marks else {}
        if fixed and is_proved:
            changes["fix"] = diff(self.files, fixed)
            changes["one_edit_from_full_marks"] = self._is_one_edit_away(fixed, result)
        return result.model_copy(update=changes | {"follow_through": marks})

    @cached_property
    def _outcomes(self) -> dict[Part, Outcome]:
        return {part: self._searched(part, one) for part, one in self._failed.items()}

    def _searched(self, part: Part, failed: ScoredCase) -> Outcome:
        names = {table.name for table in part.mazes if not table.hidden} - {failed.case.name}
        others = tuple(one.case for one in self._of(part) if one.record and one.case.name in names)
        others += tuple(case for case in self._further_world(part) if case is not failed.case)
        search = SearchTask(self._task(failed.case), others, frozenset(_codes([failed])))
        return Outcome.of(self.done(search.key, partial(searching.run, search)))

    def _further_world(self, part: Part) -> list[Case]:
        """A small practice case. Which one does not depend on how the hidden cases went."""
        hidden = (one.case for one in self._of(part) if one.case.hidden)
        first = next(hidden, None) if part.interface.probes_keep_the_world else None
        case = first and self.practice(first)
        return [case] if case and case.world.model.n_states <= _MOST_PRACTICE_STATES else []

    @cached_property
    def _failed(self) -> dict[Part, ScoredCase]:
        """For each part that is searched, the case to search on. It is never a hidden one."""
        found = {part: self._first_failed(part) for part in self.assignment.parts}
        return {part: scored for part, scored in found.items() if scored}

    def _first_failed(self, part: Part) -> ScoredCase | None:
        is_spoilt = any(one.result.points is None for one in self._of(part))
        if is_spoilt or part.file not in self.files.contents or not part.interface.finds_fixes:
            return None
        failed = sorted(filter(self._fails, self._of(part)), key=lambda one: one.case.hidden)
        if not failed or not failed[0].case.hidden:
            return next(iter(failed), None)
        others = (one for one in self._of(part) if one.case.hidden and not self._fails(one))
        practised = filter(None, (self.practice(one.case) for one in (*failed, *others)))
        scored = (one for one in map(self._scored, practised) if one.result.points is not None)
        return next(filter(self._fails, scored), None)

    def _scored(self, case: Case) -> ScoredCase:
        wanted = self._task(case)
        record = self.done(wanted.key, partial(task.run, wanted))
        return scoring.score_case(self.assignment, case, [record])

    def _fails(self, one: ScoredCase) -> bool:
        return bool(one.record and not scoring.meets_checks(self.assignment, one.case, one.record))

    def _task(self, case: Case) -> Task:
        return Task(self.assignment, case, self.files, 0, self.must_confine)

    @cached_property
    def _public_codes(self) -> set[str]:
        public = (one for one in self.cases if not one.case.hidden)
        return _codes([*public, *self._failed.values()]) | {UNKNOWN, SEVERAL}

    def _of(self, part: Part) -> list[ScoredCase]:
        return [one for one in self.cases if one.case.part == part.name]

    def _pointed(self, scored: ScoredCase) -> ScoredCase:
        part = self.assignment.part_of(scored.case)
        outcome = self._outcomes.get(part)
        if not outcome or not scored.result.falls_short:
            return scored
        if scored.case.hidden and outcome.changes:
            scored = self._agreeing(scored, self._failed[part])
        if scored.case.hidden and not _codes([scored]) <= self._public_codes:
            return scored  # It has a cause of its own, which the search never saw.
        if scored.case.hidden and all(self._failed[part] is not one for one in self.cases):
            scored = replace(
                scored, from_practice=self._pointed(self._failed[part]).result.findings
            )
        from grader.repair.pointing import pointed

        if scored.failure and scored.failure.frames and not outcome.changes:
            return scored  # The line at which it stopped is shown already.
        findings = pointed(scored.result.findings, outcome, self.files, failed=bool(scored.failure))
        return replace(scored, result=scored.result.model_copy(update={"findings": findings}))

    def _agreeing(self, hidden: ScoredCase, searched: ScoredCase) -> ScoredCase:
        """Where both lose the same check, a cause that only the hidden case fits may be chance."""
        told = {one.check: one for one in searched.result.findings if not one.staff_only}

        def agreed(one: Finding) -> Finding:
            is_own = one.check and not one.staff_only and one.code not in self._public_codes
            other = told.get(one.check) if is_own else None
            return other.but(step=None, evidence=()) if other else one

        findings = tuple(map(agreed, hidden.result.findings))
        return replace(hidden, result=hidden.result.but(findings=findings))

    def _fixed(self, parts: Sequence[Part]) -> Files | None:
        """The files with the fixes of all these parts, if each has one."""
        outcomes = [self._outcomes[part] for part in parts]
        if not outcomes or not all(one.changes for one in outcomes):
            return None
        from grader.repair.patches import patched

        return patched(self.files, (hunk for one in outcomes for hunk in one.hunks))

    def _passes_public_cases(self, fixed: Files) -> bool:
        """The search proved each part's fix alone, and without the instructor's own checks."""
        if len(self.assignment.parts) == 1 and not self.assignment.config.check:
            return True
        public = [number for number, one in enumerate(self.cases) if not one.case.hidden]
        return not any(one.result.falls_short for one in self.graded(fixed, public))

    def _is_one_edit_away(self, fixed: Files, result: SubmissionResult) -> bool:
        changes = {_identity(one): one for own in self._outcomes.values() for one in own.changes}
        has_several = any(len(own.changes) > 1 for own in self._outcomes.values())
        if has_several or len(changes) > 1 or not self._are_slips(list(changes.values())):
            return False
        if result.earned is None or result.earned >= result.max_score:
            return False
        return not any(one.result.falls_short for one in self._with_points(fixed, self.cases))

    def _with_points(self, fixed: Files, cases: Sequence[ScoredCase]) -> Sequence[ScoredCase]:
        numbers = [n for n, one in enumerate(self.cases) if one in cases and one.case.points]
        return self.graded(fixed, numbers)

    def _marks(self, part: Part) -> FollowThrough | None:
        setting, changes = self.assignment.config.follow_through, self._outcomes[part].changes
        if not setting or len(changes) > setting.max_edits or not self._are_slips(changes):
            return None
        fixed = self._fixed([part])
        scored = self._with_points(fixed, self._of(part)) if fixed else ()
        earned, unfixed = (_points(cases) for cases in (scored, self._of(part)))
        gain = scoring.to_cents(earned * max(0.0, 1 - setting.deduction * len(changes)) - unfixed)
        if gain <= 0:
            return None
        return FollowThrough(part=part.name, edits=len(changes), fixed=earned, points=gain)

    def _are_slips(self, changes: Sequence[Change]) -> bool:
        """Whether each is small, and is to a line that the student wrote and the starter lacks."""
        if not changes or not all(one.is_small for one in changes):
            return False
        starter = self.starter()
        lines = {one.file: self.files.contents[one.file].splitlines() for one in changes}
        return all(
            any(_bare(lines[one.file][number - 1]) not in starter for number in one.lines)
            for one in changes
        )


def _identity(change: Change) -> object:
    """Two parts may need the same edit, to a function that they share."""
    return change.file, change.lines, change.kind, change.facts.get("old")


def _codes(cases: Sequence[ScoredCase]) -> set[str]:
    return {f.code for one in cases for f in one.result.findings if not f.staff_only}


def _points(cases: Sequence[ScoredCase]) -> float:
    return scoring.to_cents(math.fsum(one.result.points or 0.0 for one in cases))


def _bare(line: bytes) -> bytes:
    return b"".join(line.partition(b"#")[0].split())


def practice_case(assignment: Assignment, hidden: Case) -> Case | None:
    """The first that `check` would run in place of a hidden case, if it has one."""
    table = practice_tables(assignment).get(hidden.name)
    try:
        return Cases(assignment).build(table, assignment.part_of(hidden)) if table else None
    except UsageError:  # No fair maze of this kind comes from a public seed.
        return None


def starter_lines(assignment: Assignment) -> set[bytes]:
    files = materials.expected(assignment).given
    return {_bare(line) for data in files.values() for line in data.splitlines()}
