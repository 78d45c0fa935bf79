"""Fill in a sheet that a learning system made, changing only the cells that are ours."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.core.errors import UsageError
from grader.core.phrases import format_number
from grader.core.results import Results, SubmissionResult
from grader.core.student import Member
from grader.course.matching import match
from grader.course.roster import Enrolled, Roster
from grader.course.sheet import csv_text, parse_number
from grader.exports.export import scored


class Entry(NamedTuple):
    """A person's row, and the result that belongs in it."""

    enrolled: Enrolled
    submission: SubmissionResult
    score: float
    signed: Member | None
    """None for someone who has the result as a member of a team."""


class Gradebook:
    """A copy of the instructor's sheet. `left_out` grows by a line for each row that is skipped."""

    def __init__(self, results: Results, roster: Roster) -> None:
        self._sheet = roster.sheet
        self._rows = {row.number: list(row.cells) for row in roster.sheet.rows}
        self._matching = match([s.student for s in results.submissions], roster)
        self._scored, self.left_out = scored(results)
        self.notes = self._matching.notes
        if not self._matching.authors:
            raise UsageError(f"No submission is from anyone in {self._sheet.path}.")
        for submission in self._scored:
            self._note_strangers(submission)
        for enrolled in self._matching.missing:
            self.skip(enrolled, "no submission")

    def entries(self) -> Iterator[Entry]:
        for submission in self._scored:
            for author in self._matching.authors.get(submission.student.id, ()):
                if submission.score is not None:
                    yield Entry(author.enrolled, submission, submission.score, author.signed)

    def put(self, enrolled: Enrolled, position: int, text: str) -> None:
        self._rows[enrolled.row.number][position] = text

    def skip(self, enrolled: Enrolled, reason: str) -> None:
        self.left_out.append(f"{enrolled.label}: {reason}")

    def to_csv(self) -> bytes:
        """The header comes first and commas separate, since that is what both systems import."""
        return csv_text([self._sheet.header, *self._rows.values()]).encode("utf-8-sig")

    def _note_strangers(self, submission: SubmissionResult) -> None:
        authors = self._matching.authors.get(submission.student.id, ())
        members = submission.student.members
        if not authors:
            self.left_out.append(f"{submission.id}: matches no row of the sheet, or several")
        elif len(authors) < len(members):
            signed = {author.signed for author in authors}
            self.left_out += [
                f"{member.name or member.login} of {submission.id}: matches no row of the sheet"
                for member in members
                if member not in signed
            ]


def grade_for(entry: Entry, maximum: str, scale: bool | None) -> str:
    """The score as a cell, with the decimal mark that the sheet's `maximum` has.

    A sheet that is out of another total needs `scale` to say whether to convert.
    """
    ours = entry.submission.max_score
    if scale and not maximum:
        raise UsageError("The sheet gives no maximum grade to scale to.")
    try:
        theirs = parse_number(maximum) if maximum else ours
    except ValueError:
        raise UsageError(f"The maximum grade `{maximum}` is not a number of points.") from None
    if scale is None and round(theirs - ours, 2):
        raise UsageError(
            f"The sheet is out of {format_number(theirs)} and the scores are out of "
            f"{format_number(ours)}. Pass --scale to convert them, or --no-scale to keep them."
        )
    grade = format_number(entry.score * theirs / ours if scale and ours else entry.score)
    return grade.replace(".", ",") if "," in maximum else grade
