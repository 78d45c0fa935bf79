"""grades.csv: the class's scores for a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator

from grader.core.phrases import format_number
from grader.core.results import Results, SubmissionResult
from grader.course.sheet import as_text, csv_text

_FIRST, _LAST = ("id", "name", "score", "max_score"), ("comment", "email", "login")
_FOLLOW_THROUGH = "follow_through"


def grades_csv(results: Results) -> str:
    """A row for each person with a score. The members of a group share its id and score."""
    submissions = [s for s in results.submissions if s.score is not None]
    cases = list(dict.fromkeys(case.label for s in results.submissions for case in s.cases))
    kinds = sorted({kind for submission in submissions for kind in _changes(submission)})
    # Readers look columns up by heading, so a case may not take the name of another column.
    taken = {*_FIRST, *kinds, *_LAST}
    headings = [f"case {name}" if name in taken else as_text(name) for name in cases]
    rows = (row for submission in submissions for row in _rows(submission, cases, kinds))
    return csv_text([[*_FIRST, *headings, *kinds, *_LAST], *rows])


def _changes(submission: SubmissionResult) -> dict[str, float]:
    """The points, by kind, that the score has beyond those of the cases."""
    points: defaultdict[str, float] = defaultdict(float)
    for mark in submission.follow_through:
        points[_FOLLOW_THROUGH] += mark.points
    for change in submission.adjustments:
        if change.kind != "extension":
            points[change.kind] += change.points
    return points


def _rows(submission: SubmissionResult, cases: list[str], kinds: list[str]) -> Iterator[list[str]]:
    points, changes = {case.label: case.points for case in submission.cases}, _changes(submission)
    figures = [
        submission.score,
        submission.max_score,
        *map(points.get, cases),
        *(changes.get(kind, 0) for kind in kinds),
    ]
    numbers = ["" if figure is None else format_number(figure) for figure in figures]
    comment = " ".join(change.comment for change in submission.adjustments if change.comment)
    for person in submission.student.people:
        who = map(as_text, (submission.id, person.name))
        yield [*who, *numbers, *map(as_text, (comment, person.email, person.login))]
