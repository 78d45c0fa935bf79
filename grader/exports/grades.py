"""grades.csv: the class's scores for a spreadsheet."""

from collections.abc import Iterator

from grader.core.results import Results, SubmissionResult
from grader.course.sheet import as_text, csv_text, format_number


def grades_csv(results: Results) -> str:
    """A row for each person with a score. The members of a group share its id and score."""
    submissions = [s for s in results.submissions if s.score is not None]
    cases = list(dict.fromkeys(case.label for s in results.submissions for case in s.cases))
    kinds = sorted({change.kind for s in submissions for change in s.adjustments} - {"extension"})
    first, last = ["id", "name", "score", "max_score"], [*kinds, "comment", "email", "login"]
    # Readers look columns up by heading, so a case may not take the name of another column.
    headings = [f"case {name}" if name in first + last else as_text(name) for name in cases]
    rows = (row for submission in submissions for row in _rows(submission, cases, [*kinds]))
    return csv_text([first + headings + last, *rows])


def _rows(submission: SubmissionResult, cases: list[str], kinds: list[str]) -> Iterator[list[str]]:
    points = {case.label: case.points for case in submission.cases}
    changes = submission.adjustments
    figures = [
        submission.score,
        submission.max_score,
        *map(points.get, cases),
        *(sum(change.points for change in changes if change.kind == kind) for kind in kinds),
    ]
    numbers = ["" if figure is None else format_number(figure) for figure in figures]
    comment = " ".join(change.comment for change in changes if change.comment)
    for person in submission.student.people:
        who = map(as_text, (submission.id, person.name))
        yield [*who, *numbers, *map(as_text, (comment, person.email, person.login))]
