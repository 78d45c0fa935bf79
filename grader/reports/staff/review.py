"""What staff know of one submission, besides its runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cached_property

from grader.core.changes import Change
from grader.core.phrases import counted, format_number
from grader.core.results import SubmissionResult
from grader.course.adjustments import Decision
from grader.course.deadline import Deadline
from grader.reports.staff import flags, mistakes
from grader.reports.staff.flags import Flag


@dataclass(frozen=True)
class Review:
    result: SubmissionResult
    decision: Decision = field(default_factory=Decision)
    decided_on_other_work: bool = False
    """Their files have changed since the override or the review was recorded."""
    deadline: Deadline | None = None
    due: datetime | None = None
    """With any extension."""
    changes: Sequence[Change] = ()
    is_unmatched: bool = False

    @cached_property
    def flags(self) -> list[Flag]:
        return flags.flags_of(self.result, self.is_unmatched)

    @cached_property
    def mistakes(self) -> dict[str, str]:
        return mistakes.mistakes_of(self.result)

    @property
    def suspicions(self) -> list[str]:
        """What the findings say that are for staff only."""
        findings = (one for case in self.result.cases for one in case.findings)
        return list(dict.fromkeys(one.message for one in findings if one.staff_only))

    @property
    def verdict(self) -> str:
        """What staff decided, in their words. Empty until they have."""
        decision, said = self.decision, []
        if decision.override is not None:
            said.append(f"Score set to {format_number(decision.override)}: {decision.comment}")
        return " ".join([*said, decision.reviewed]).strip()

    @property
    def is_undecided(self) -> bool:
        if self.result.score is None or (self.verdict and self.decided_on_other_work):
            return True
        return bool(self.flags) and not self.verdict

    @property
    def was_changed(self) -> bool:
        return any(not change.joined for change in self.changes)

    @property
    def lateness(self) -> str:
        """Such as `1 day 3 hours late`; empty for work that was in time."""
        if not self.result.student.late:
            return ""
        return f"{self._from_due()} late".strip()

    @property
    def timing(self) -> str:
        """A sentence on the hand-in time against the deadline."""
        time, late = self.result.student.submitted_at, self.result.student.late
        if time is None or self.due is None:
            known = f"{shown(time)}." if time else "The time is not known."
            return f"{known} The learning system marks it as late." if late else known
        if late:
            return f"{shown(time)}, {self.lateness}{self._days_begun(time, self.due)}."
        if time.replace(second=0, microsecond=0).astimezone(UTC) > self.due:
            return f"{shown(time)}, {self._from_due()} after the deadline, within the grace period."
        return f"{shown(time)}, in time."

    def _days_begun(self, time: datetime, due: datetime) -> str:
        if not (self.deadline and self.deadline.percent_per_day):
            return ""
        return f", which counts as {counted(self.deadline.days_late(time, due), 'day')}"

    def _from_due(self) -> str:
        """The two largest units of the time between hand-in and deadline."""
        if (time := self.result.student.submitted_at) is None or self.due is None:
            return ""
        minutes = int(abs(time.timestamp() - self.due.timestamp()) // 60)
        counts = {"day": minutes // 1440, "hour": minutes // 60 % 24, "minute": minutes % 60}
        said = [counted(count, unit) for unit, count in counts.items() if count]
        return " ".join(said[:2])


def shown(time: datetime, zone: tzinfo | None = None) -> str:
    """Such as `14 Mar 2027, 23:59 CET`."""
    time = time.astimezone(zone) if zone else time
    return f"{time.day} {time:%b %Y, %H:%M %Z}".strip()


def score(points: float | None) -> str:
    return "no score" if points is None else format_number(points)
