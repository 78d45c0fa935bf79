"""Who is in an output folder's class, and which of their hand-ins is graded.

Hand-ins only ever add to the class. Nobody leaves it but by `grader remove`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.batch import graded_files
from grader.batch.ledger import Ledger, Submitter, Version
from grader.core.errors import HostError, Refusal, UsageError, suggest
from grader.core.phrases import listed, quoted
from grader.core.student import Student
from grader.course.directory import Directory
from grader.intake.files import Files
from grader.intake.handin import Handin
from grader.intake.names import folded

ADDED = "Added to the class"
REPLACED = "Graded on a new hand-in, in place of the earlier one"
KEPT = "Not in these submissions, but kept in the class. To take them out, run `grader remove`"
OUTDATED = "Still graded on their newer hand-in. To grade the one given here, pass --replace"
STILL_REMOVED = "Left out because you removed them. To bring them back, run `grader remove --undo`"


@dataclass(frozen=True)
class Stored:
    """A hand-in as the output folder keeps it."""

    student: Student
    version: Version
    out: Path

    def load(self) -> Files:
        version = self.version
        if not version.digest:
            raise HostError(version.fault) if version.fault else Refusal(version.refusal)
        contents = graded_files.read(self.out, version.digest)
        return Files(version.entry, contents, version.notes, version.origins)


class Submitters:
    """The class as one command changes it. `news` lists students by what happened to them."""

    def __init__(self, out: Path, ledger: Ledger) -> None:
        self.out, self.all, self._grades = out, dict(ledger.submitters), ledger.grades
        self.news: defaultdict[str, list[str]] = defaultdict(list)

    @property
    def present(self) -> list[Submitter]:
        return [submitter for _, submitter in sorted(self.all.items()) if not submitter.removed]

    @property
    def removed(self) -> list[Student]:
        """Those who were taken out, with the names and addresses that the roster gave them."""
        return [self._grades[id].student for id, one in sorted(self.all.items()) if one.removed]

    def admit(self, handins: Sequence[Handin], source: str, *, take_older: bool) -> None:
        """Keep the files of each hand-in, and make it its student's latest."""
        earlier = _Earlier(self.all.values())
        ids = [earlier.id_of(handin.student) for handin in handins]
        if len(set(ids)) < len(ids):
            twice = [h.student.id for h, id in zip(handins, ids, strict=True) if ids.count(id) > 1]
            raise UsageError(f"{listed(twice)} are hand-ins of one student. Keep only one of them.")
        # With a single late hand-in, nobody expects the rest of the class to be there.
        expected = (a for a in self.present if len(ids) > 1 or a.versions[-1].source == source)
        self.news[KEPT] = sorted({submitter.student.id for submitter in expected}.difference(ids))
        is_first = not self.all
        for id, handin in zip(ids, handins, strict=True):
            student, version = replace(handin.student, id=id), self._keep(handin, source)
            if id in self.all:
                self._update(self.all[id], student, version, take_older)
            else:
                self.all[id] = Submitter(student=student, versions=(version,))
                if not is_first:
                    self.news[ADDED].append(id)

    def set_removed(self, ids: Iterable[str], removed: bool) -> None:
        for id in ids:
            self.all[id] = self.all[id].model_copy(update={"removed": removed})
        if not self.present:
            raise UsageError(f"That would leave nobody in {self.out}. Delete the folder instead.")

    def require_files(self) -> None:
        digests = {one.student.id: one.versions[-1].digest for one in self.present}
        kept = {id: graded_files.path(self.out, digest) for id, digest in digests.items() if digest}
        if lost := [id for id, path in kept.items() if not path.exists()]:
            raise UsageError(
                f"{self.out} no longer holds the files of {listed(lost)}. Put their hand-ins "
                "among the submissions and grade those, or drop them with `grader remove`."
            )

    def _keep(self, handin: Handin, source: str) -> Version:
        time = handin.student.submitted_at
        try:
            files = handin.load()
        except Refusal as refusal:
            return Version(refusal=str(refusal), source=source, submitted_at=time)
        except HostError as error:
            return Version(fault=str(error), source=source, submitted_at=time)
        graded_files.keep(self.out, files.digest, files.contents)
        return Version(
            digest=files.digest,
            entry=files.entry,
            notes=files.notes,
            origins=dict(files.origins),
            source=source,
            submitted_at=time,
        )

    def _update(self, old: Submitter, student: Student, new: Version, take_older: bool) -> None:
        *before, latest = old.versions
        same = latest.is_same_work(new)
        outdated = not (same or take_older) and _is_outdated(new, old, bool(student.system))
        if outdated:
            self.news[STILL_REMOVED if old.removed else OUTDATED].append(student.id)
            return
        if same:
            if old.removed:
                self.news[STILL_REMOVED].append(student.id)
            if latest.source != new.source and latest not in before:
                before.append(latest)
        else:
            self.news[ADDED if old.removed else REPLACED].append(student.id)
            before.append(latest)
        if old.student.system and not student.system:  # Added by hand, beside a download.
            student = old.student if same else replace(old.student, submitted_at=None)
        versions = (*before, new)
        self.all[student.id] = Submitter(
            student=student, versions=versions, removed=old.removed and same
        )


def _is_outdated(new: Version, submitter: Submitter, from_download: bool) -> bool:
    """Grading the class's download again must not undo a resubmission that came by itself."""
    latest = submitter.versions[-1]
    old_time, new_time = latest.submitted_at, new.submitted_at
    if old_time and new_time and bool(old_time.tzinfo) == bool(new_time.tzinfo):
        return new_time < old_time and not latest.fault
    if latest.fault or new.fault or new.source == latest.source:
        return False
    earlier = (one for one in submitter.versions if from_download or one.source == new.source)
    return any(map(new.is_same_work, earlier))


class _Earlier:
    """Finds a student among those graded before."""

    def __init__(self, submitters: Iterable[Submitter]) -> None:
        students = [submitter.student for submitter in submitters]
        self._by_id = {folded(one.id): one for one in students}
        self._by_number = {_number(one): one for one in students if _number(one)}

    def id_of(self, student: Student) -> str:
        """A learning system's number outlasts a change of name, and so the id does too."""
        old = self._by_id.get(folded(student.id))
        if old is None:
            return self._by_number.get(_number(student), student).id
        both_numbered = _number(old) and _number(student)
        if old.id != student.id or (both_numbered and _number(old) != _number(student)):
            raise UsageError(
                f"The class already has {quoted(old.id)}, and the hand-in {quoted(student.id)} "
                "may or may not be theirs. If it is, give it exactly their id as its name. If it "
                "is another student's, give it a name that differs in more than letter case."
            )
        return old.id


def _number(student: Student) -> tuple[object, ...]:
    """Empty unless a learning system numbered the student. Teams have numbers of their own."""
    if not (student.system and student.lms_id):
        return ()
    return student.system, student.lms_id, bool(student.members)


def find(students: Iterable[Student], text: str) -> Student:
    """By id, or else by a name, login or address that only one submission has."""
    by_id, directory = {student.id: student for student in students}, Directory[str]()
    if text in by_id:
        return by_id[text]
    for student in by_id.values():
        directory.add_student(student.id, student)
    found = directory.find(text)
    if len(found) > 1:
        raise UsageError(f"{text!r} could be {listed(found)}. Give one of these ids.")
    if not found:
        raise UsageError(f"No submission is from {text!r}. {suggest(text, by_id)[:300]}")
    return by_id[found[0]]
