"""Moodle's zip of feedback files, whose folders are numbered like those of its download."""

import re

from grader.core.zipping import zipped
from grader.exports.export import Pages
from grader.exports.gradebook import Entry, Gradebook


def feedback_zip(book: Gradebook, entries: list[Entry], pages: Pages, has_teams: bool) -> bytes:
    """A page that could reach the wrong people is left out, and `book` says so."""
    by_group = has_teams and not any(map(_has_own_folder, entries))
    folders = {}
    for entry in entries:
        owner = entry.submission.student if by_group else entry.enrolled.person
        if by_group and not (entry.submission.student.system == "moodle" and owner.lms_id):
            book.skip(
                entry.enrolled, "gets a grade but no page, as the download gave no team number"
            )
        else:
            folders[_folder(owner.name, owner.lms_id)] = entry.submission.id
    return zipped((f"{folder}/feedback.html", pages(id)) for folder, id in folders.items())


def _has_own_folder(entry: Entry) -> bool:
    """Moodle 3 numbers a team's folders by participant. Later versions go by the group's id."""
    student = entry.submission.student
    is_personal = entry.signed is not None and not student.members
    return student.system == "moodle" and is_personal


def _folder(name: str, number: str) -> str:
    """Moodle splits the folder's name on underscores and goes by the number alone."""
    words = " ".join(re.findall(r"[^\W_]+", name[:60])) or "Participant"
    return f"{words}_{number}_assignsubmission_file_"
