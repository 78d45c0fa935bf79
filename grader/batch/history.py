"""What was last published, and how a regrade differs from it."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from grader.assignment.loading import Assignment
from grader.core.records import RUN_FORMAT, Frozen
from grader.core.results import Adjustment, SubmissionResult
from grader.course.sheet import as_text, format_number
from grader.grading.schedule import Examined
from grader.grading.scoring import to_cents

COLUMNS = ("id", "old_score", "new_score", "cause")


class CaseEntry(Frozen):
    run: str
    """A digest of all that its runs rest on, apart from the submission."""
    points: float | None
    void: bool


class Entry(Frozen):
    """One student's published score, with enough of its grounds to explain a later change."""

    score: float | None
    earned: tuple[float, float] | None
    """The last points before staff's adjustments that were not null, and their maximum."""
    present: bool = True
    """False once the submission has left the class. Its entry stays, in case it comes back."""
    digest: str
    cases: dict[str, CaseEntry]
    adjustments: tuple[Adjustment, ...]

    @classmethod
    def of(cls, assignment: Assignment, examined: Examined, before: Self | None) -> Self:
        result, earned = examined.result, before.earned if before else None
        if result.earned is not None:
            kept = sum(change.points for change in result.adjustments if change.kind == "kept")
            earned = result.earned + kept, result.max_score - assignment.config.manual_points
        cases = {
            scored.case.label: CaseEntry(
                run=_digest(
                    RUN_FORMAT, assignment.part_of(scored.case).rules, scored.case.identity
                ),
                points=scored.result.points,
                void=scored.case.void,
            )
            for scored in examined.cases
        }
        return cls(
            score=result.score,
            earned=earned,
            digest=result.digest,
            cases=cases,
            adjustments=result.adjustments,
        )


def kept_from_falling(result: SubmissionResult, before: Entry | None) -> Sequence[Adjustment]:
    """What restores the points last earned, or their share of a maximum that has shrunk."""
    if result.earned is None or before is None or before.earned is None:
        return ()
    points, most = before.earned
    floor = to_cents(points * result.max_score / most if result.max_score < most else points)
    if result.earned >= floor:
        return ()
    comment = "A regrade would have lowered your score, so the earlier one stands."
    return (Adjustment(kind="kept", points=to_cents(floor - result.earned), comment=comment),)


def changes(before: Mapping[str, Entry], after: Mapping[str, Entry]) -> list[list[str]]:
    """A row of `COLUMNS` for each student whose score changed."""
    before = {student: entry for student, entry in before.items() if entry.present}
    rows = []
    for student in sorted(before.keys() | after.keys()):
        old, new = before.get(student), after.get(student)
        if old and new and old.score == new.score:
            continue
        scores = [format_number(e.score) if e and e.score is not None else "" for e in (old, new)]
        causes = "; ".join(dict.fromkeys(_causes(old, new))) or "the scoring changed"
        rows.append([as_text(student), *scores, as_text(causes)])
    return rows


def _causes(old: Entry | None, new: Entry | None) -> Iterator[str]:
    if old is None or new is None:
        yield "a new submission" if new else "the submission is gone"
        return
    if old.score is None or new.score is None:
        yield "a fault of the grader" if new.score is None else "a fault of the grader was mended"
    elif old.digest != new.digest:
        yield "the submission changed"
    else:
        for name in {**old.cases, **new.cases}:
            yield from _case_causes(name, old.cases.get(name), new.cases.get(name))
    for change in (*new.adjustments, *old.adjustments):
        if (change in old.adjustments) != (change in new.adjustments):
            yield _ADJUSTED[change.kind]


def _case_causes(name: str, old: CaseEntry | None, new: CaseEntry | None) -> Iterator[str]:
    if (old.points if old else 0) == (new.points if new else 0):
        return
    if old is None or new is None:
        yield f"{name} was {'added' if new else 'removed'}"
    elif old.void != new.void:
        yield f"{name} was {'voided' if new.void else 'restored'}"
    elif old.run != new.run:
        yield f"{name} or its limits changed"
    else:
        yield "points, weights or thresholds changed"


_ADJUSTED = {
    "late": "the late penalty changed",
    "extension": "an extension changed",
    "manual": "manual points changed",
    "override": "an override changed",
    "kept": "the score kept from an earlier grading changed",
}


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
