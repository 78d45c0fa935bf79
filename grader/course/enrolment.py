"""The students who handed in, joined with the roster."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, replace

from grader.core.phrases import listed, quoted
from grader.core.student import Member, Student
from grader.course.claims import shares_numbers
from grader.course.directory import Directory
from grader.course.matching import Author, Matching, match
from grader.course.roster import Enrolled, Roster
from grader.course.sheet import Row
from grader.intake.evidence import owner_in

STUDENT_HEADINGS = ("student", "id", "student id", "login", "username", "email", "name")
"""How a staff sheet may head the column that says whom a row is about, best first."""


class Enrolment:
    """The class, in which the rows of staff sheets are looked up."""

    def __init__(
        self, students: Sequence[Student], roster: Roster | None, removed: Sequence[Student] = ()
    ) -> None:
        matching = match(students, roster) if roster else Matching({}, [], _doubles(students))
        self.authors = matching.authors
        self.students = [_enriched(s, self.authors.get(s.id, []), roster) for s in students]
        self.missing = tuple(matching.missing)
        self.notes = tuple(matching.notes)
        self.unmatched = tuple(s.id for s in students if roster and s.id not in self.authors)
        self._ids = {student.id for student in students}
        self._directory = Directory[str | Enrolled]()
        for student in self.students:
            self._directory.add_student(student.id, student)
            for author in self.authors.get(student.id, ()):
                self._directory.add(student.id, author.enrolled.handles)
        for entry in matching.missing:
            self._directory.add(entry, [*entry.handles, entry.person.lms_id], entry.person.name)
        self._removed = Directory[str]()
        for student in removed:
            self._removed.add_student(student.id, student)

    def is_removed(self, row: Row) -> bool:
        """Whether a row is about a student who was removed, and about nobody in the class."""
        text = row.text("student")
        if self._removed.with_exact_handle(text) and not self._directory.with_exact_handle(text):
            return True
        in_class = any(isinstance(who, str) for who in self._directory.find(text))
        return bool(self._removed.find(text)) and not in_class

    def find(self, row: Row) -> str | None:
        """The id of the submission that a row is about; None for someone who has none."""
        text = row.text("student")
        if text in self._ids:
            return text
        if not text:
            raise row.error("the student is blank")
        if self.is_removed(row):
            return None
        found = self._directory.find(text)
        if not found:
            raise row.error(f"no student is known as {quoted(text)}. Use an id from grades.csv")
        if len(found) > 1:
            choices = listed(who if isinstance(who, str) else who.label for who in found)
            raise row.error(f"{quoted(text)} could be {choices}. Use an id from grades.csv")
        return found[0] if isinstance(found[0], str) else None


def _doubles(students: Sequence[Student]) -> list[str]:
    """Without a roster, only their names can show that two hand-ins are one person's."""
    by_owner = defaultdict(list)
    for one in students:
        by_owner[owner_in(one.name or one.login or one.id)].append(one)
    return [
        f"{listed(one.id for one in alike)} may be from one person, and each has a grade. If they "
        "are, take the wrong one out with `grader remove`."
        for owner, alike in by_owner.items()
        if owner and len(alike) > 1 and not all(one.system for one in alike)
    ]


def _enriched(student: Student, authors: list[Author], roster: Roster | None) -> Student:
    if roster is None or not authors:
        return student
    people = [_merged(author, shares_numbers(student, roster)) for author in authors]
    signers = {author.signed for author in authors}
    people += [member for member in student.members if member not in signers]
    if len(people) > 1 or None in signers:
        return replace(student, name=authors[0].enrolled.group or student.name, members=(*people,))
    name, email, lms_id, login = astuple(people[0])
    return replace(student, name=name, email=email, lms_id=lms_id, login=login)


def _merged(author: Author, same_numbers: bool) -> Member:
    """The roster spells names better; the download knows its own ids best."""
    listed_as, signed = author.enrolled.person, author.signed or Member()
    return Member(
        name=listed_as.name or signed.name,
        email=listed_as.email or signed.email,
        lms_id=signed.lms_id or (listed_as.lms_id if same_numbers else ""),
        login=signed.login or listed_as.login,
    )
