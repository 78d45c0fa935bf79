"""The staff's HTML pages. They can be read without scripts, which add filters and sorting."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from itertools import chain

from grader.core.student import Student
from grader.course.deadline import Deadline
from grader.course.directory import PLAIN_LETTERS, name_key
from grader.grading.disclosure import View
from grader.reports import causes
from grader.reports.pages import render
from grader.reports.staff import class_list, mistakes, overview, review, source
from grader.reports.staff.class_list import ClassList
from grader.reports.staff.mistakes import Examples
from grader.reports.staff.review import Review

CLASS_SCRIPT = "class.js"
"""In `staff/`. With it, a student's page finds the next student of any filter."""

Neighbours = tuple[str | None, str | None]
"""The ids of the previous submission and of the next."""


@dataclass(frozen=True)
class Setting:
    """What all the staff pages of one output folder share."""

    sheet: str = "adjustments.csv"
    """The way from the output folder to the adjustments."""
    deadline: Deadline | None = None

    @property
    def zone(self) -> tzinfo:
        return (self.deadline and (self.deadline.zone or self.deadline.due.tzinfo)) or UTC


def neighbours(students: Sequence[Student]) -> dict[str, Neighbours]:
    """By name, for a browser that runs no scripts."""
    ids = [one.id for one in sorted(students, key=lambda s: (name_key(s.name or s.id), s.id))]
    return dict(zip(ids, zip(chain([None], ids), [*ids[1:], None], strict=False), strict=False))


def student_page(view: View, reviewed: Review, around: Neighbours, setting: Setting) -> str:
    return render(
        "staff.html",
        view=view,
        reviewed=reviewed,
        around=around,
        files=source.files_of(view, causes.causes(view)),
        source=source,
        review=review,
        setting=setting,
        letters=PLAIN_LETTERS,
        linked_script=CLASS_SCRIPT,
    )


def index_page(everyone: ClassList, examples: Examples, setting: Setting) -> str:
    common = mistakes.commonest(everyone.results)
    options = {
        "mistakes": [(one.code, one.message) for one in common],
        "flags": [(flag.key, flag.title) for flag in everyone.flagged],
        "regrades": [(one.key, review.shown(one.when, setting.zone)) for one in everyone.regrades],
    }
    return render(
        "index.html",
        everyone=everyone,
        results=everyone.results,
        mistakes=common,
        options=options,
        examples=examples,
        states=class_list.STATES,
        data=[row.data() for row in everyone.rows],
        overview=overview,
        review=review,
        setting=setting,
        letters=PLAIN_LETTERS,
    )


def class_script(everyone: ClassList) -> str:
    rows = [row.data() for row in everyone.rows if row.review]
    return f"window.classList = {json.dumps(rows, separators=(',', ':'))};\n"
