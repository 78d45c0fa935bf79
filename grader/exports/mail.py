"""A mail file for each person, with their page and nobody else's. Nothing is sent."""

import re
from dataclasses import replace
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import UsageError
from grader.core.phrases import format_number, printable, quoted
from grader.core.results import Results, SubmissionResult
from grader.core.student import Member, Student
from grader.course.enrolment import Enrolment
from grader.course.roster import Roster, read_roster
from grader.exports.export import MAIL_FOLDER, Export, Pages, scored
from grader.intake.ids import unique_ids

# One plain address: no list, comment, encoded word or line break can pass.
_ADDRESS = re.compile(r"[\w+'%-]+(\.[\w+'%-]+)*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+", re.A)


class _Letter(NamedTuple):
    name: str
    person: Member
    submission: SubmissionResult


def export_mail(
    results: Results,
    pages: Pages,
    *,
    roster: Path | None = None,
    sender: str | None = None,
    domain: str | None = None,
) -> Export:
    """Addresses come from `roster`, else from the results, else from logins at `domain`."""
    if sender and not _ADDRESS.fullmatch(sender):
        raise UsageError(f"{quoted(sender)} is not a plain address such as staff@example.edu.")
    if domain and not _ADDRESS.fullmatch(f"login@{domain}"):
        raise UsageError(f"{quoted(domain)} is not a domain such as example.edu.")
    everyone, left_out = _letters(results, read_roster(roster) if roster else None, domain)
    letters = [letter for letter in everyone if _ADDRESS.fullmatch(letter.person.email)]
    if everyone and not letters:
        raise UsageError(
            "No student has an email address; a Canvas gradebook, for one, gives none. "
            "Pass --roster with `login` and `email` columns, or --domain example.edu if each "
            "student's address is their login at that domain."
        )
    left_out += [_no_address(x) for x in everyone if not _ADDRESS.fullmatch(x.person.email)]
    names = unique_ids([(letter.name, letter.person.email) for letter in letters])
    files = (
        (f"{MAIL_FOLDER}/{name}.eml", _message(letter, results.title, sender, pages))
        for name, letter in zip(names, letters, strict=True)
    )
    return Export(files, len(letters), left_out)


def _letters(
    results: Results, roster: Roster | None, domain: str | None
) -> tuple[list[_Letter], list[str]]:
    submissions, left_out = scored(results)
    students = [submission.student for submission in results.submissions]
    if roster and any(entry.person.email for entry in roster.enrolled):
        students = list(map(_without_old_addresses, students))
    enrolment = Enrolment(students, roster)
    people = {student.id: student.people for student in enrolment.students}
    letters = [
        _Letter(s.id if len(people[s.id]) == 1 else f"{s.id}-{number}", _at(domain, person), s)
        for s in submissions
        for number, person in enumerate(people[s.id], 1)
    ]
    missing = [entry.label for entry in enrolment.missing] if roster else results.missing
    return letters, left_out + [f"{person}: no submission" for person in missing]


def _without_old_addresses(student: Student) -> Student:
    """They came from the roster at grading, which may have been wrong. Gradescope's are its own."""
    if student.system == "gradescope":
        return student
    members = (replace(m, email="") if m.name or m.login else m for m in student.members)
    return replace(student, email="", members=tuple(members))


def _at(domain: str | None, person: Member) -> Member:
    if person.email or not (domain and person.login):
        return person
    return replace(person, email=f"{person.login}@{domain}")


def _no_address(letter: _Letter) -> str:
    email = letter.person.email
    problem = f"{quoted(email)} is not a plain email address" if email else "no email address"
    return f"{letter.person.name or letter.name}: {problem}"


def _message(letter: _Letter, title: str, sender: str | None, pages: Pages) -> bytes:
    message = EmailMessage(SMTP)
    if sender:
        message["From"] = sender
    message["To"] = letter.person.email  # without the name, which a student may have chosen
    # "=?" would open an encoded word, which can hide a line break.
    message["Subject"] = f"Feedback: {printable(' '.join(title.split())).replace('=?', '= ?')}"
    message["X-Unsent"] = "1"  # Outlook then opens the file as a draft
    message.set_content(_body(letter.submission, title))
    page = pages(letter.submission.id)
    message.add_attachment(page, "text", "html", filename="feedback.html")
    return message.as_bytes()


def _body(submission: SubmissionResult, title: str) -> str:
    score, most = format_number(submission.score or 0), format_number(submission.max_score)
    return f"{title}: {score} of {most} points.\n\nThe attached page has the details.\n"
