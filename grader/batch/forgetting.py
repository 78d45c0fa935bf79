"""Notices what the last grading knew from staff's sheets, and this one does not."""

from collections import defaultdict
from pathlib import Path

from grader.batch.history import decided
from grader.batch.ledger import Grade, Ledger
from grader.batch.options import ADJUSTMENTS, Options
from grader.core.errors import UsageError
from grader.core.phrases import listed
from grader.core.saving import relative
from grader.core.student import Student
from grader.course.course import Course

_TAKEN_BACK = {
    "extension": "Their extension no longer applies",
    "manual_points": "Their manual points no longer apply",
    "override": "Their override no longer applies",
}
_SMALLER_TEAM = "Their grade goes to fewer people than before"
_NO_ADDRESS = "Their address is no longer known"
_OTHER_TIME = "Their hand-in time has changed"
_SHEET_OF = {
    **dict.fromkeys(_TAKEN_BACK.values(), "adjustments"),
    _SMALLER_TEAM: "roster",
    _NO_ADDRESS: "roster",
    _OTHER_TIME: "times",
}


def require_roster(ledger: Ledger, options: Options, out: Path) -> None:
    if ledger.sheets_unknown and ledger.had_roster and _is_left_out("roster", options):
        raise _refusal(out, "roster", "It was graded with a roster, and none is given now")


def losses(
    ledger: Ledger, course: Course, options: Options, out: Path, resubmitted: set[str]
) -> dict[str, list[str]]:
    """Each kind of loss with its students. Editing a sheet is deliberate, so it is only reported.

    Raises `UsageError` where a loss comes from a sheet that was swapped or left out.
    """
    lost = defaultdict(list)
    for student in course.students:
        if (old := ledger.grades.get(student.id)) and old.present:
            for loss in _losses_of(old, student, course, student.id in resubmitted):
                lost[loss].append(student.id)
    for loss, ids in lost.items():
        if _is_by_accident(_SHEET_OF[loss], ledger, options, out):
            raise _refusal(out, _SHEET_OF[loss], f"{listed(ids)}: {loss.lower()}")
    if _has_vanished(ledger, options):
        lost["This sheet was missing, so a blank one was written"] = [str(out / ADJUSTMENTS)]
    return lost


def _losses_of(old: Grade, new: Student, course: Course, resubmitted: bool) -> list[str]:
    current = decided(course.decisions.get(new.id))
    lost = [_TAKEN_BACK[name] for name in old.decisions if name not in current]
    if len(new.people) < len(old.student.people):
        lost.append(_SMALLER_TEAM)
    elif _addresses(new) < _addresses(old.student):
        lost.append(_NO_ADDRESS)
    if old.student.submitted_at not in (None, new.submitted_at) and not resubmitted:
        lost.append(_OTHER_TIME)
    return lost


def _addresses(student: Student) -> int:
    return sum(bool(person.email) for person in student.people)


def _is_left_out(sheet: str, options: Options) -> bool:
    return sheet not in options.sheets and sheet not in options.forget


def _is_by_accident(sheet: str, ledger: Ledger, options: Options, out: Path) -> bool:
    if sheet != "adjustments":
        return ledger.sheets_unknown and _is_left_out(sheet, options)
    given = options.adjustments and relative(options.adjustments, out)
    return sheet not in options.forget and given != ledger.sheets.get(sheet)


def _has_vanished(ledger: Ledger, options: Options) -> bool:
    """It was blank when last read, but may have been filled in and then renamed."""
    return ledger.sheets.get("adjustments") == ADJUSTMENTS and _is_left_out("adjustments", options)


def _refusal(out: Path, sheet: str, effect: str) -> UsageError:
    return UsageError(
        f"Grading {out} like this would lose what an earlier sheet said. {effect}. Nothing was "
        f"changed. Pass --{sheet} with a sheet that still says it, or pass --forget {sheet} to "
        "grade without it."
    )
