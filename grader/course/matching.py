"""Which submission is whose. In doubt nobody is matched, since a wrong match is a wrong grade."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.core.phrases import listed, quoted
from grader.core.student import Member, Student
from grader.course.claims import Claim, Index, name_in_download
from grader.course.directory import name_key
from grader.course.roster import Enrolled, Roster


class Author(NamedTuple):
    """A person on the roster, and what their submission itself says of them, if anything."""

    enrolled: Enrolled
    signed: Member | None


@dataclass(frozen=True)
class Matching:
    """Everyone on the roster is in `authors`, under their submission's id, or in `missing`.

    `notes` tell staff where a person may be missing only because something is not declared.
    """

    authors: dict[str, list[Author]]
    missing: list[Enrolled]
    notes: list[str] = field(default_factory=list)


def match(students: Sequence[Student], roster: Roster) -> Matching:
    """Give each person on the roster their own submission, or else their declared team's."""
    return _Matcher(students, roster).match()


class _Matcher:
    def __init__(self, students: Sequence[Student], roster: Roster) -> None:
        self._roster = roster
        self._students = {student.id: student for student in students}
        self._index = Index(roster, students)
        self._rivals: defaultdict[int, list[Claim]] = defaultdict(list)
        for student in students:
            for claim in self._index.claims(student):
                self._rivals[claim.position].append(claim)
        surest = map(_surest, self._rivals.values())
        self._owners = {claim.position: claim for claim in surest if claim}

    def match(self) -> Matching:
        for key, group in self._index.groups.items():
            if self._is_team(name_key(key), group):
                self._share(group)
        enrolled = self._roster.enrolled
        authors = defaultdict(list)
        for position, claim in sorted(self._owners.items()):
            authors[claim.student_id].append(Author(enrolled[position], claim.signed))
        missing = [entry for at, entry in enumerate(enrolled) if at not in self._owners]
        unshared = [*self._undeclared_teams(), *self._canvas_groups()] if missing else []
        return Matching(dict(authors), missing, [*self._contested(), *unshared])

    def _claims_in(self, group: list[int]) -> list[Claim]:
        return [self._owners[position] for position in group if position in self._owners]

    def _is_team(self, key: str, group: list[int]) -> bool:
        """A `group` may be a tutorial, unless a submission bears its name. A `team` never is."""
        claims = self._claims_in(group)
        if any(claim.signed is None or self._name_in_download(claim) == key for claim in claims):
            return True
        # Moodle names a team's work after the team, so a person's own is never shared.
        is_personal = any(self._students[c.student_id].system == "moodle" for c in claims)
        return self._roster.declares_teams and not is_personal

    def _name_in_download(self, claim: Claim) -> str:
        student = self._students[claim.student_id]
        is_labelled = student.system in ("canvas", "moodle")
        return name_key(name_in_download(student)) if is_labelled else ""

    def _share(self, group: list[int]) -> None:
        submissions = {claim.student_id for claim in self._claims_in(group)}
        if len(submissions) > 1:
            entry = self._roster.enrolled[group[0]]
            raise entry.row.error(
                f"the group {quoted(entry.group)} has several submissions: {listed(submissions)}. "
                "Keep one, or remove the column if these groups do not share a grade"
            )
        for submission in submissions:
            self._owners |= {p: Claim(p, 0, submission) for p in group if p not in self._owners}

    def _contested(self) -> Iterator[str]:
        for position, claims in sorted(self._rivals.items()):
            if len(ids := {claim.student_id for claim in claims}) > 1:
                owner = self._owners.get(position)
                counts = f"only {quoted(owner.student_id)} counts" if owner else "none counts"
                yield (
                    f"{listed(ids)} each seem to be from {self._roster.enrolled[position].label}, "
                    f"and {counts} for that person. Take the wrong one out with `grader remove`."
                )

    def _undeclared_teams(self) -> Iterator[str]:
        """Where most groups have one submission, the groups are probably teams."""
        groups = self._index.groups.values()
        counts = [len({claim.student_id for claim in self._claims_in(g)}) for g in groups]
        names = [
            self._roster.enrolled[group[0]].group
            for group, count in zip(groups, counts, strict=True)
            if count == 1 and not all(position in self._owners for position in group)
        ]
        is_open = not (self._roster.declares_teams or self._roster.system == "moodle")
        if is_open and len(names) > sum(count > 1 for count in counts):
            yield (
                f"Only one person has handed in for {listed(names)}, and a group does not "
                "share a grade. If these are teams, head that column of the roster `team`."
            )

    def _canvas_groups(self) -> Iterator[str]:
        """Canvas downloads a group's work under the group's name and one member's id."""
        ids = {
            claim.student_id
            for position, claim in self._owners.items()
            if (student := self._students[claim.student_id]).system == "canvas"
            and not (student.members or self._roster.enrolled[position].group)
            and self._roster.enrolled[position].person.name
            and not self._index.is_named(name_in_download(student), position)
        }
        if ids:
            yield (
                f"{listed(ids)} may be the work of groups. Canvas names only one member of each, "
                "so the others have no grade yet. In Canvas, open People, choose the group set, "
                "and use Download Course Roster CSV. Grade again with that file as --roster."
            )


def _surest(claims: list[Claim]) -> Claim | None:
    first, *others = sorted(claims, key=lambda claim: claim.doubt)
    tied = any(c.doubt == first.doubt and c.student_id != first.student_id for c in others)
    return None if tied else first
