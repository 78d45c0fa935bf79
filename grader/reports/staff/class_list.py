"""A row for each person in a class, with all that the filters and the search go by."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby

from grader.core.changes import Change
from grader.core.phrases import printable
from grader.core.results import Results
from grader.core.student import Member
from grader.course.directory import name_key
from grader.reports.staff.flags import Flag
from grader.reports.staff.review import Review, score

STATES = {
    "late": "Late",
    "missing": "Missing",
    "flagged": "Flagged",
    "undecided": "Undecided",
    "changed": "Changed",
    "near-miss": "Near miss",
}
"""The filters that are either on or off."""


@dataclass(frozen=True)
class Row:
    person: Member
    review: Review | None = None
    """None for someone who has not handed in."""

    @property
    def id(self) -> str:
        return self.review.result.id if self.review else ""

    @cached_property
    def name(self) -> str:
        person = self.person
        return printable(person.name or (not self.team and self.id) or next(self._handles(), ""))

    @property
    def team(self) -> str:
        student = self.review and self.review.result.student
        return printable(student.name or student.id) if student and student.members else ""

    @cached_property
    def handles(self) -> list[str]:
        """What tells namesakes apart."""
        return [one for one in dict.fromkeys(map(printable, self._handles())) if one != self.name]

    @property
    def shown_handles(self) -> list[str]:
        """The id has a column of its own, and a system's number is shown only for want of more."""
        handles = [one for one in self.handles if one != self.id]
        return [one for one in handles if one != self.person.lms_id] or handles

    @property
    def badges(self) -> Iterator[tuple[str, str]]:
        """The tone and the text of each."""
        assert self.review
        review, decision = self.review, self.review.decision
        if review.flags or review.is_undecided:
            yield ("bad", "Undecided") if review.is_undecided else ("good", "Decided")
        if review.was_changed:
            last = next(one for one in reversed(review.changes) if not one.joined)
            yield "fault", f"Changed from {score(last.old_score)}"
        if review.result.one_edit_from_full_marks:
            yield "part", "Near miss"
        if decision.override is not None:
            yield "void", "Override"
        if decision.extension:
            yield "void", "Extension"

    @cached_property
    def tags(self) -> list[str]:
        """A filter such as `mistake=no-discount` keeps the rows that have that tag."""
        return list(_tags(self.review)) if self.review else ["show=missing"]

    def data(self) -> dict[str, object]:
        """For `filter.js`."""
        result = self.review and self.review.result
        time = result and result.student.submitted_at
        return {
            "id": self.id,
            "name": self.name,
            "text": " ".join([self.name, *self.handles, self.team]),
            "score": result and result.score,
            "time": time and time.replace(tzinfo=time.tzinfo or UTC).timestamp(),
            "tags": self.tags,
        }

    def _handles(self) -> Iterator[str]:
        person = self.person
        known_by = (person.login, person.email, person.lms_id, self.id)
        return filter(None, known_by)


@dataclass(frozen=True)
class Regrade:
    when: datetime
    changes: list[Change]

    @property
    def key(self) -> str:
        return _regrade_key(self.when)

    @property
    def causes(self) -> list[tuple[str, int]]:
        return Counter(change.cause for change in self.changes).most_common()

    @property
    def directions(self) -> tuple[int, int]:
        """How many scores rose, and how many fell."""
        pairs = [(one.old_score, one.new_score) for one in self.changes]
        steps = [new - old for old, new in pairs if old is not None and new is not None]
        return sum(step > 0 for step in steps), sum(step < 0 for step in steps)


@dataclass(frozen=True)
class ClassList:
    results: Results
    reviews: Mapping[str, Review]
    absent: Sequence[Member] = ()
    changes: Sequence[Change] = ()
    removed: Sequence[str] = ()
    parts: Sequence[tuple[str, str]] = ()
    """The name and the title of each, if the assignment has several."""

    @cached_property
    def rows(self) -> list[Row]:
        """By name."""
        rows = [Row(p, one) for one in self.reviews.values() for p in one.result.student.people]
        return sorted([*rows, *map(Row, self.absent)], key=_order)

    @cached_property
    def counts(self) -> Counter[str]:
        """How many people each tag stands for."""
        return Counter(tag for row in self.rows for tag in row.tags)

    @cached_property
    def flagged(self) -> dict[Flag, list[Review]]:
        """The undecided come first."""
        groups = defaultdict(list)
        for review in sorted(
            self.reviews.values(), key=lambda r: (not r.is_undecided, r.result.id)
        ):
            for flag in review.flags:
                groups[flag].append(review)
        return dict(sorted(groups.items()))

    @cached_property
    def regrades(self) -> list[Regrade]:
        """The latest first."""
        groups = groupby(self.changes, lambda change: change.when)
        return [Regrade(when, list(changes)) for when, changes in groups][::-1]


def _order(row: Row) -> tuple[str, list[str], str]:
    return name_key(row.name), row.handles, row.id


def _regrade_key(when: datetime) -> str:
    return f"{when.astimezone(UTC):%Y%m%dT%H%M%S}"


def _tags(review: Review) -> Iterator[str]:
    result = review.result
    states = {
        "late": result.student.late,
        "flagged": review.flags,
        "undecided": review.is_undecided,
        "changed": review.was_changed,
        "near-miss": result.one_edit_from_full_marks,
    }
    yield from (f"show={state}" for state, holds in states.items() if holds)
    short = (case for case in result.cases if case.falls_short and case.status != "grader_error")
    yield from dict.fromkeys(f"part={case.part}" for case in short if case.part)
    yield from (f"mistake={code}" for code in review.mistakes)
    yield from (f"flag={flag.key}" for flag in review.flags)
    yield from (f"regrade={_regrade_key(change.when)}" for change in review.changes)
