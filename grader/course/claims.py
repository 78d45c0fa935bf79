"""Who on the roster a submission seems to be from, and how sure that is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.core.student import Member, Student
from grader.course.directory import Directory, name_key, name_words, without_accents
from grader.course.roster import Roster

_NO_GROUP = re.compile(r"|none|na|no(group|team)|tb[ad]|unassigned|individual|solo|alone")


class Claim(NamedTuple):
    """A submission may be from the person at `position` in the roster."""

    position: int
    doubt: int  # 0 for the learning system's id, rising to a match by name alone
    student_id: str
    signed: Member | None = None
    """What the submission says of them. None if it names only their group."""


def shares_numbers(student: Student, roster: Roster) -> bool:
    """Whether the two sides' `lms_id`s can be compared."""
    return not (student.system and roster.system) or student.system == roster.system


def name_in_download(student: Student) -> str:
    """A roster replaces the name that Canvas or Moodle gave, but the id keeps its words."""
    return student.id.removesuffix(f"-{student.lms_id or 0}")


def group_key(name: str) -> str:
    """Equal for `Team 1` and `team1`, but not for `1-12` and `11-2`. Empty for no group."""
    if _NO_GROUP.fullmatch(name_key(name)):
        return ""
    return " ".join(re.findall(r"\d+|[^\W\d_]+|[+#*]", without_accents(name)))


class Index:
    """Positions in the roster, by everything that a submission may know of its authors."""

    def __init__(self, roster: Roster, students: Sequence[Student]) -> None:
        self._roster = roster
        self._numbers, self._people, self._accounts = (Directory[int]() for _ in range(3))
        self.groups: dict[str, list[int]] = {}
        for position, entry in enumerate(roster.enrolled):
            person = entry.person
            self._numbers.add(position, [person.lms_id])
            self._people.add(position, entry.handles, person.name)
            self._accounts.add(position, [_account(person.email), _account(person.login)])
            if group := group_key(entry.group):
                self.groups.setdefault(group, []).append(position)
        self._groups_by_letters = defaultdict(list)
        for key, members in self.groups.items():
            self._groups_by_letters[name_key(key)].append(members)
        self._prefixes = Counter(prefix for one in students for prefix, _ in _splits(one))

    def claims(self, student: Student) -> list[Claim]:
        """Those of its signers, or else of the group that it is named after."""
        group = self._group_named(student.name or student.id)
        as_group = [Claim(position, 0, student.id) for position in group]
        if as_group and student.system == "moodle" and not student.members:
            return as_group  # A team's number is not a participant's, though it may equal one.
        signers = (self._claim(student, person) for person in student.people)
        return [claim for claim in signers if claim] or as_group

    def is_named(self, name: str, position: int) -> bool:
        return position in self._people.named(name)

    def _group_named(self, name: str) -> list[int]:
        """A download may have dropped the spaces and punctuation of the name."""
        alike = self._groups_by_letters.get(name_key(name), [])
        return alike[0] if len(alike) == 1 else self.groups.get(group_key(name), [])

    def _claim(self, student: Student, person: Member) -> Claim | None:
        for doubt, positions in enumerate(self._candidates(student, person)):
            if len(positions) == 1:
                return Claim(positions[0], doubt, student.id, person)
        return None

    def _candidates(self, student: Student, person: Member) -> Iterator[list[int]]:
        label = "" if student.members else student.id
        number = person.lms_id if shares_numbers(student, self._roster) else ""
        handles = (person.email, label, person.login)
        yield [p for p in self._numbers.with_handle(number) if self._may_hold_number(p, student)]
        yield self._people.with_exact_handle(*handles)
        yield self._people.with_handle(*handles)
        for guesses in (
            self._numbers.with_handle("" if student.system else label),
            self._accounts.with_handle(label, person.login),
            self._people.with_handle(_account(person.login)),
            self._people.named(person.name or label),
            self._people.named("" if student.system else person.login),
            self._behind_group_name(student),
        ):
            yield [p for p in guesses if not self._contradicts(p, number, person.email)]

    def _may_hold_number(self, position: int, student: Student) -> bool:
        """Moodle numbers teams too, so the name must fit as well unless marking is anonymous."""
        if student.system != "moodle" or student.members:
            return True
        entry, words = self._roster.enrolled[position], name_words(name_in_download(student))
        group = name_words(entry.group)
        if group and words[: len(group)] == group:  # Moodle 3 writes `<group>-<name>`.
            return True
        if self.groups:
            return self.is_named(student.name, position)
        theirs = set(name_words(entry.person.name))
        return not theirs or not {"participant", *theirs}.isdisjoint(name_words(student.name))

    def _behind_group_name(self, student: Student) -> list[int]:
        """A hyphen may be part of a name, so the roster or a teammate must confirm the group."""
        return [
            position
            for prefix, name in _splits(student)
            for position in self._people.named(name)
            if self._prefixes[prefix] > 1
            or name_key(prefix) == name_key(self._roster.enrolled[position].group)
        ]

    def _contradicts(self, position: int, number: str, email: str) -> bool:
        """Namesakes are told apart by any number or address that both sides give."""
        other = self._roster.enrolled[position].person
        pairs = ((number, other.lms_id), (email.casefold(), other.email.casefold()))
        return any(ours and theirs and ours != theirs for ours, theirs in pairs)


def _account(handle: str) -> str:
    """`jane` for `jane@example.edu` or `DOMAIN\\jane`. Empty for anything else."""
    account = handle.rpartition("\\")[2].partition("@")[0]
    return "" if account == handle else account


def _splits(student: Student) -> list[tuple[str, str]]:
    """Each way to read the name as Moodle 3's `<group>-<name>`."""
    name = student.name if student.system == "moodle" and not student.members else ""
    return [(name[:at], name[at + 1 :]) for at, char in enumerate(name) if char == "-" and at]
