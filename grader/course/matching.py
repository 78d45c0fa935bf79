"""Which submission is whose. In doubt nobody is matched, since a wrong match is a wrong grade."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.core.student import Member, Student
from grader.course.directory import Directory, name_key
from grader.course.roster import Enrolled, Roster
from grader.intake.names import listed, quoted


class Author(NamedTuple):
    """A person on the roster, and what their submission itself says of them, if anything."""

    enrolled: Enrolled
    signed: Member | None


@dataclass(frozen=True)
class Matching:
    """Everyone on the roster is in `authors`, under their submission's id, or in `missing`."""

    authors: dict[str, list[Author]]
    missing: list[Enrolled]


class _Claim(NamedTuple):
    position: int
    doubt: int  # 0 for the learning system's id, rising to a match by name alone
    student_id: str
    signed: Member | None = None


def match(students: Sequence[Student], roster: Roster) -> Matching:
    """Give each person on the roster their own submission, or else their group's."""
    index = _Index(roster)
    rivals = defaultdict(list)
    for student in students:
        for claim in index.claims(student):
            rivals[claim.position].append(claim)
    owners = {claim.position: claim for claim in map(_surest, rivals.values()) if claim}
    # Moodle names a team's work after the team, so a person's own is never shared.
    personal = {student.id for student in students if student.system == "moodle"}
    for group in index.groups.values():
        if not any(
            owners[p].signed and owners[p].student_id in personal for p in group if p in owners
        ):
            _share(group, owners, roster)
    authors = defaultdict(list)
    for position, claim in sorted(owners.items()):
        authors[claim.student_id].append(Author(roster.enrolled[position], claim.signed))
    missing = [entry for position, entry in enumerate(roster.enrolled) if position not in owners]
    return Matching(dict(authors), missing)


def shares_numbers(student: Student, roster: Roster) -> bool:
    """Whether the two sides' `lms_id`s can be compared."""
    return not (student.system and roster.system) or student.system == roster.system


def _surest(claims: list[_Claim]) -> _Claim | None:
    first, *others = sorted(claims, key=lambda claim: claim.doubt)
    tied = any(c.doubt == first.doubt and c.student_id != first.student_id for c in others)
    return None if tied else first


def _share(group: list[int], owners: dict[int, _Claim], roster: Roster) -> None:
    submissions = {owners[position].student_id for position in group if position in owners}
    if len(submissions) > 1:
        entry = roster.enrolled[group[0]]
        raise entry.row.error(
            f"the group {quoted(entry.group)} has several submissions: {listed(submissions)}. "
            "Keep one, or remove the column if these groups do not share a grade"
        )
    for submission in submissions:
        owners.update({p: _Claim(p, 0, submission) for p in group if p not in owners})


class _Index:
    """Positions in the roster, by everything that a submission may know of its authors."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._numbers, self._people, self._mailboxes = (Directory[int]() for _ in range(3))
        self.groups: dict[str, list[int]] = {}
        for position, entry in enumerate(roster.enrolled):
            self._numbers.add(position, [entry.person.lms_id])
            self._people.add(position, entry.handles, entry.person.name)
            self._mailboxes.add(position, [entry.person.email.partition("@")[0]])
            if group := _group_key(entry.group):
                self.groups.setdefault(group, []).append(position)

    def claims(self, student: Student) -> list[_Claim]:
        """Who on the roster a submission seems to be from: its signers, or the group it names."""
        group = self.groups.get(_group_key(student.name or student.id), ())
        as_group = [_Claim(position, 0, student.id) for position in group]
        if student.system == "moodle" and not student.members and self._is_team(student):
            return as_group
        signers = (self._claim(student, person) for person in student.people)
        return [claim for claim in signers if claim] or as_group

    def _is_team(self, student: Student) -> bool:
        """A Moodle team's number is not a participant's, though it may equal one."""
        if _group_key(student.name) in self.groups:
            return True
        holders = set(self._numbers.with_handle(student.lms_id))
        return bool(
            self.groups and holders and holders.isdisjoint(self._people.named(student.name))
        )

    def _claim(self, student: Student, person: Member) -> _Claim | None:
        for doubt, positions in enumerate(self._candidates(student, person)):
            if len(positions) == 1:
                return _Claim(positions[0], doubt, student.id, person)
        return None

    def _candidates(self, student: Student, person: Member) -> Iterator[list[int]]:
        label = "" if student.members else student.id
        number = person.lms_id if shares_numbers(student, self._roster) else ""
        yield self._numbers.with_handle(number)
        yield self._people.with_handle(person.email, label, person.login)
        for guesses in (
            self._numbers.with_handle("" if student.system else label),
            self._mailboxes.with_handle(label, person.login),
            self._people.named(person.name or label),
        ):
            yield [p for p in guesses if not self._contradicts(p, number, person.email)]

    def _contradicts(self, position: int, number: str, email: str) -> bool:
        """Namesakes are told apart by any number or address that both sides give."""
        other = self._roster.enrolled[position].person
        pairs = ((number, other.lms_id), (email.casefold(), other.email.casefold()))
        return any(ours and theirs and ours != theirs for ours, theirs in pairs)


def _group_key(name: str) -> str:
    """Empty for the marks that stand for no group."""
    key = name_key(name)
    return "" if key in ("none", "na", "nogroup") else key
