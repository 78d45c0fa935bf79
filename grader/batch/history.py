"""How a grading differs from the one before it, and why."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from grader.assignment.loading import Assignment
from grader.batch.ledger import CaseInputs, Grade, GradingInputs, Ledger
from grader.cases.case import Case
from grader.core.changes import Change
from grader.core.results import Adjustment, SubmissionResult
from grader.core.versions import versions
from grader.course.adjustments import Decision
from grader.course.course import Course
from grader.grading.scoring import to_cents

JOINED = "a new submission"
_ADJUSTED = {
    "late": "the late penalty changed",
    "extension": "an extension changed",
    "manual": "manual points changed",
    "override": "an override changed",
    "kept": "the score kept from an earlier grading changed",
}


def inputs_of(assignment: Assignment, cases: Sequence[Case], course: Course) -> GradingInputs:
    config, support = assignment.config, assignment.support
    laid_over = {name: hashlib.sha256(content).hexdigest() for name, content in support.items()}
    own_checks = [(assignment.folder / one.file).read_bytes().hex() for one in config.check]
    weights = [part.weights for part in assignment.parts]
    return GradingInputs(
        versions=versions(),
        scoring=_digest(config.scoring.model_dump(), weights, own_checks),
        cases={
            case.label: CaseInputs(
                run=_digest(assignment.part_of(case).rules, case.identity, laid_over),
                points=case.points,
                void=case.void,
            )
            for case in cases
        },
        deadline=config.deadline,
        manual_points=config.manual_points,
        course=digest_of(course),
    )


def digest_of(course: Course) -> str:
    """Of what the sheets mean, however they were saved."""
    meaning = course.students, course.missing, course.decisions, course.days_late
    return _digest(repr(meaning))


class History:
    """Takes the results of one grading as they come, and compares each with the ledger."""

    def __init__(self, ledger: Ledger, inputs: GradingInputs) -> None:
        self._before, self._old, self._new = ledger.grades, ledger.inputs, inputs
        self._earlier = ledger.changes
        self._by_student: dict[str, list[Change]] = {}
        for change in ledger.changes:
            self._by_student.setdefault(change.id, []).append(change)
        # The time names the regrade, so two in one second must still differ.
        last = [change.when + timedelta(seconds=1) for change in ledger.changes[-1:]]
        self._now = max([datetime.now(UTC).replace(microsecond=0), *last])
        self.grades = dict(ledger.grades)
        self.latest: list[Change] = []

    @property
    def changes(self) -> tuple[Change, ...]:
        return (*self._earlier, *sorted(self.latest, key=lambda change: change.id))

    def of(self, id: str) -> list[Change]:
        return self._by_student.get(id, [])

    def kept_from_falling(self, result: SubmissionResult) -> Sequence[Adjustment]:
        """What restores the points last earned, or their share of a maximum that has shrunk."""
        before = self._before.get(result.id)
        if result.earned is None or before is None or before.earned is None:
            return ()
        points, most = before.earned
        floor = to_cents(points * result.max_score / most if result.max_score < most else points)
        if result.earned >= floor:
            return ()
        comment = "A regrade would have lowered your score, so the earlier one stands."
        return (Adjustment(kind="kept", points=to_cents(floor - result.earned), comment=comment),)

    def add(self, result: SubmissionResult, decision: Decision | None) -> None:
        old = self._before.get(result.id)
        new = grade_of(result, old, self._new.manual_points, decided(decision))
        verdict = (decision.override, decision.reviewed) if decision else new.verdict
        digest = old.verdict_digest if old and old.verdict == verdict else new.digest
        new = new.model_copy(update={"verdict": verdict, "verdict_digest": digest})
        self.grades[result.id] = new
        if old is None or not old.present:
            if self._before:
                cause = JOINED if old is None else "brought back into the class"
                self._note(new, None, new.score, cause, joined=True)
        elif old.score != new.score:
            self._note(new, old.score, new.score, "; ".join(dict.fromkeys(self._causes(old, new))))

    def decided_on_other_work(self) -> list[str]:
        grades = self.grades.items()
        return sorted(id for id, one in grades if one.present and one.verdict_is_outdated)

    def remove(self, id: str) -> None:
        if (old := self._before.get(id)) and old.present:
            self.grades[id] = old.model_copy(update={"present": False})
            self._note(old, old.score, None, "removed from the class")

    def _note(
        self, who: Grade, old: float | None, new: float | None, cause: str, joined: bool = False
    ) -> None:
        change = Change(
            when=self._now,
            id=who.student.id,
            name=who.student.name,
            old_score=old,
            new_score=new,
            cause=cause or "the scoring changed",
            joined=joined,
        )
        self.latest.append(change)
        self._by_student.setdefault(change.id, []).append(change)

    def _causes(self, old: Grade, new: Grade) -> Iterator[str]:
        if any(one.kind == "override" for one in (*old.adjustments, *new.adjustments)):
            yield _ADJUSTED["override"]  # It is the whole score, so nothing else can be the cause.
            return
        if old.score is None or new.score is None:
            yield "a fault of the grader" + ("" if new.score is None else " was fixed")
            return
        if old.digest != new.digest:
            yield "the submission changed"
        else:
            for label in old.points | new.points:
                if old.points.get(label, 0) != new.points.get(label, 0):
                    yield self._case_cause(label)
            if old.follow_through != new.follow_through:
                yield "the follow-through marks changed"
        yield from (_ADJUSTED[kind] for kind in _adjusted_otherwise(old, new))

    def _case_cause(self, label: str) -> str:
        old, new = self._old.cases.get(label), self._new.cases.get(label)
        if old is None or new is None:
            return f"{label} was {'added' if new else 'removed'}"
        if old.void != new.void:
            return f"{label} was {'voided' if new.void else 'restored'}"
        rescored = "points, weights or thresholds changed"
        if self._old.versions != self._new.versions or not old.run:
            # Digests from another version cannot be compared, so they are evidence of nothing.
            upgraded = "graded again by another version of the grader"
            return upgraded if old.points == new.points else rescored
        if old.run != new.run:
            return f"{label} or its limits changed"
        if old.points != new.points or self._old.scoring != self._new.scoring:
            return rescored
        return "the runs were made again, with another result"


def decided(decision: Decision | None) -> list[str]:
    columns = ("extension", "manual_points", "override")
    return [name for name in columns if getattr(decision, name, None) is not None]


def grade_of(
    result: SubmissionResult, before: Grade | None, manual_points: float, made: Sequence[str]
) -> Grade:
    earned = before.earned if before else None
    if result.earned is not None:
        kept = sum(change.points for change in result.adjustments if change.kind == "kept")
        earned = to_cents(result.earned + kept), to_cents(result.max_score - manual_points)
    return Grade(
        student=result.student,
        score=result.score,
        earned=earned,
        digest=result.digest,
        points={case.label: case.points for case in result.cases},
        follow_through=sum(one.points for one in result.follow_through),
        adjustments=result.adjustments,
        decisions=tuple(made),
    )


def _adjusted_otherwise(old: Grade, new: Grade) -> Iterator[str]:
    """The kinds of adjustment that moved the score. An extension does so through the penalty."""
    was, now = ({change.kind: change for change in one.adjustments} for one in (old, new))
    for kind in was | now:
        if getattr(was.get(kind), "points", 0) == getattr(now.get(kind), "points", 0):
            continue
        if kind == "late":
            if kind in was and kind in now and was[kind].comment == now[kind].comment:
                continue  # A penalty stops at zero, so its points can follow the score.
            if was.get("extension") != now.get("extension"):
                yield "extension"
        yield kind


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
