"""Gradescope: a `submission_<id>` folder each, described in `submission_metadata.yml`."""

from datetime import datetime
from typing import Any

from grader.core.errors import HostError, UsageError
from grader.core.student import LeftOut, Member, Student
from grader.intake.expected import Expected
from grader.intake.systems.layout import ANOTHER_ATTEMPT, Found, Reading
from grader.intake.tree import File, Folder, Node

_METADATA = "submission_metadata.yml"


def read(entries: list[Node], expected: Expected) -> Reading:
    nodes = {node.name: node for node in entries}
    metadata = nodes.get(_METADATA)
    if not isinstance(metadata, File):
        return Reading([], set())
    students = _students(metadata.read())
    latest = {
        student.id: Found(student, nodes.get(folder) or _absent(folder))
        for folder, student in sorted(students.items(), key=lambda item: _order(item[1]))
    }
    graded = {found.source.name for found in latest.values()}
    left_out = [LeftOut(folder, ANOTHER_ATTEMPT) for folder in students if folder not in graded]
    return Reading(list(latest.values()), {_METADATA, *students}, left_out)


def _absent(folder: str) -> Folder:
    def children() -> list[Node]:
        raise HostError(f"{_METADATA} lists {folder}, which is not in the download.")

    return Folder(folder, children)


def _students(metadata: bytes) -> dict[str, Student]:
    import yaml

    # The base loader keeps every value as text, so a student number keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    # Some exports end a document between records without starting the next.
    text = metadata.replace(b"\n...\n", b"\n---\n")
    try:
        return {
            folder: _student(folder, record)
            for document in yaml.load_all(text, loader)
            for folder, record in (document or {}).items()
        }
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        raise UsageError(f"{_METADATA} is not as Gradescope writes it: {error}") from error


def _student(folder: str, record: dict[str, Any]) -> Student:
    people = sorted(map(_member, record.get(":submitters") or ()), key=_label) or [Member()]
    created = record.get(":created_at")
    return Student(
        id="+".join(map(_label, people)) or folder,
        name=", ".join(person.name for person in people),
        email=people[0].email,
        system="gradescope",
        login=people[0].login,
        members=tuple(people) if len(people) > 1 else (),
        submitted_at=datetime.fromisoformat(_without_gap(created)) if created else None,
    )


def _member(submitter: dict[str, str]) -> Member:
    name, email, sid = (submitter.get(key, "").strip() for key in (":name", ":email", ":sid"))
    return Member(name, email, login=sid)


def _label(person: Member) -> str:
    """An email address identifies an account; student numbers are typed in and may repeat."""
    return person.email or person.login


def _without_gap(timestamp: str) -> str:
    """Ruby puts a space before the zone."""
    date, _, time = timestamp.partition(" ")
    return f"{date} {time.replace(' ', '')}".strip()


def _order(student: Student) -> float:
    return student.submitted_at.timestamp() if student.submitted_at else 0.0
