"""Everything that staff know of a class, and how it changes the scores that were earned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.core.errors import UsageError
from grader.core.phrases import counted, format_number, listed
from grader.core.results import Adjustment
from grader.core.student import Member, Student
from grader.course.adjustments import Decision, Decisions, read_decisions
from grader.course.deadline import Deadline
from grader.course.enrolment import Enrolment
from grader.course.roster import read_roster
from grader.course.times import granted_extensions, submission_times


@dataclass(frozen=True)
class Course:
    """`absent` are enrolled with no submission, and `missing` names them.

    `unmatched` has the ids that are not on the roster. `notes` are for staff.
    """

    students: tuple[Student, ...]
    absent: tuple[Member, ...]
    missing: tuple[str, ...]
    unmatched: tuple[str, ...]
    notes: tuple[str, ...]
    deadline: Deadline | None
    manual_points: float
    decisions: Mapping[str, Decision]
    days_late: Mapping[str, int]

    def due(self, student_id: str) -> datetime | None:
        """When this student's work was due, with any extension, on the course's clocks."""
        extension = self.decisions.get(student_id, Decision()).extension
        return self.deadline.local(extension or self.deadline.due_at) if self.deadline else None

    def adjust(
        self, student_id: str, earned: float | None, max_earned: float
    ) -> tuple[Adjustment, ...]:
        """The changes to add to `earned`, which never take it below zero.

        An override is the only change, and counts from zero if `earned` is None. Without
        one, a null score gets no changes and stays null.
        """
        decision = self.decisions.get(student_id, Decision())
        if decision.override is not None:
            change = round(decision.override - (earned or 0), 2)
            return (Adjustment(kind="override", points=change, comment=decision.comment),)
        if earned is None:
            return ()
        score = earned + (decision.manual_points or 0)
        late = self._late(self.days_late.get(student_id, 0), score, max_earned + self.manual_points)
        return (*self._granted(decision), *late)

    def _granted(self, decision: Decision) -> list[Adjustment]:
        """The comment goes with the points if there are any, and else with the extension."""
        granted, comment = [], decision.comment
        if self.deadline and decision.extension:
            text = f"Due {_shown(self.deadline.local(decision.extension))}."
            if decision.manual_points is None:
                text, comment = f"{text} {comment}".strip(), ""
            granted.append(Adjustment(kind="extension", points=0, comment=text))
        if comment or decision.manual_points is not None:
            points = decision.manual_points or 0
            granted.append(Adjustment(kind="manual", points=points, comment=comment))
        return granted

    def _late(self, days: int, score: float, max_score: float) -> list[Adjustment]:
        if not (self.deadline and (percent := self.deadline.percent_off(days))):
            return []
        penalty = round(min(score, max_score * percent / 100), 2)
        comment = f"{counted(days, 'day')} late: {format_number(percent)}% of the maximum score."
        return [Adjustment(kind="late", points=0 - penalty, comment=comment)]


def load_course(
    students: Sequence[Student],
    *,
    deadline: Deadline | None = None,
    manual_points: float = 0,
    roster: Path | None = None,
    times: Path | None = None,
    adjustments: Path | None = None,
    removed: Sequence[Student] = (),
) -> Course:
    """Read and check every staff file. Raises `UsageError`, naming the file, row and value."""
    enrolment = Enrolment(students, read_roster(roster) if roster else None, removed)
    submitted = submission_times(enrolment, times, deadline)
    decisions, unapplied = Decisions({}, [])
    if adjustments:
        decisions, unapplied = read_decisions(adjustments, enrolment, deadline, manual_points)
    if deadline:
        decisions = _with_extensions(decisions, granted_extensions(enrolment, deadline))
    days_late = _days_late(submitted, decisions, deadline) if deadline else {}
    timed = tuple(
        replace(s, submitted_at=submitted.get(s.id), late=bool(days_late.get(s.id, s.late)))
        for s in enrolment.students
    )
    if deadline and deadline.percent_per_day:
        _require_times(timed, decisions)
    return Course(
        students=timed,
        absent=tuple(entry.person for entry in enrolment.missing),
        missing=tuple(entry.label for entry in enrolment.missing),
        unmatched=enrolment.unmatched,
        notes=(*enrolment.notes, *unapplied),
        deadline=deadline,
        manual_points=manual_points,
        decisions=decisions,
        days_late=days_late,
    )


def _with_extensions(
    decisions: dict[str, Decision], granted: Mapping[str, datetime]
) -> dict[str, Decision]:
    """An extension in the adjustments replaces the one from the learning system."""
    own = {student_id: decisions.get(student_id, Decision()) for student_id in granted}
    return decisions | {
        student_id: replace(decision, extension=decision.extension or granted[student_id])
        for student_id, decision in own.items()
    }


def _days_late(
    submitted: Mapping[str, datetime], decisions: Mapping[str, Decision], deadline: Deadline
) -> dict[str, int]:
    extended = {key: value.extension for key, value in decisions.items()}
    return {
        student_id: deadline.days_late(time, extended.get(student_id) or deadline.due_at)
        for student_id, time in submitted.items()
    }


def _require_times(students: Sequence[Student], decisions: Mapping[str, Decision]) -> None:
    """A penalty is never guessed. Canvas gives no times, but does flag all late work."""
    untimed = [
        student.id
        for student in students
        if student.submitted_at is None
        and (student.late or student.system != "canvas")
        and decisions.get(student.id, Decision()).override is None
    ]
    if untimed:
        raise UsageError(
            f"The deadline has a late penalty, but no time is known for {listed(untimed)}. "
            "Write their times in a CSV file with the columns `student` and `submitted`, and pass "
            "it as --times."
        )


def _shown(time: datetime) -> str:
    return time.strftime("%Y-%m-%d %H:%M %Z")
