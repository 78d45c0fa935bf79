"""Settles who is graded and under which sheets. Whatever is refused here changes no grade."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.assignment import secret
from grader.assignment.loading import Assignment
from grader.batch import folder, forgetting, recovery, submitters
from grader.batch.identity import Identity
from grader.batch.ledger import Ledger
from grader.batch.options import ADJUSTMENTS, Options
from grader.batch.store import Store
from grader.batch.submitters import Submitters
from grader.core.errors import UsageError
from grader.core.phrases import quoted
from grader.core.results import Applied
from grader.core.saving import relative
from grader.core.student import LeftOut
from grader.course.adjustments import write_blank_sheet
from grader.course.course import Course
from grader.intake.collect import Collected


@dataclass(frozen=True)
class Delivery:
    """The submissions that one command was given."""

    path: Path
    collected: Collected


@dataclass(frozen=True)
class Plan:
    options: Options
    """With what the folder remembered."""
    secret: bytes
    ledger: Ledger
    """As the last grading left it, but for the options of this one."""
    submitters: Submitters
    course: Course
    applied: dict[str, Applied]
    left_out: dict[str, tuple[LeftOut, ...]]
    news: dict[str, list[str]]


def prepare(
    assignment: Assignment, delivery: Delivery | None, store: Store, options: Options
) -> Plan:
    out, config, ledger = store.folder, assignment.config, recovery.open_ledger(store)
    if ledger.assignment and not options.same_assignment:
        ledger.assignment.require_same(Identity.of(assignment, out), out)
    found = secret.find(assignment.folder, out, ledger.fingerprint)
    options = options.with_earlier_choices(ledger, out)
    forgetting.require_roster(ledger, options, out)
    folder.keep_private(out)
    recovery.rescue_files(store)
    everyone = _class(ledger, delivery, options, out)
    applied = {name: Applied.of(path, out) for name, path in options.sheets.items()}
    course = options.course(everyone, config.deadline, config.manual_points)
    resubmitted = set(everyone.news.get(submitters.REPLACED, ()))
    losses = forgetting.losses(ledger, course, options, out, resubmitted)
    if not options.adjustments:
        write_blank_sheet(out / ADJUSTMENTS, course.students)
        applied["adjustments"] = Applied.of(out / ADJUSTMENTS, out)
    elif applied["adjustments"].path != ADJUSTMENTS:
        (out / ADJUSTMENTS).unlink(missing_ok=True)  # It is blank, and nothing would read it.
    found = found or secret.create(out)
    # Written now, so that a grading which is killed and resumed keeps its options and its mazes.
    ledger = options.recorded_in(ledger, out).but(fingerprint=secret.fingerprint(found))
    ledger.write(out)
    store.upgrade()
    left_out = _left_out(ledger, delivery, out)
    return Plan(options, found, ledger, everyone, course, applied, left_out, everyone.news | losses)


def _left_out(
    ledger: Ledger, delivery: Delivery | None, out: Path
) -> dict[str, tuple[LeftOut, ...]]:
    """An entry stays listed until its folder is graded without it. A second copy lists it anew."""
    if delivery is None:
        return ledger.left_out
    new = set(delivery.collected.left_out)
    earlier = {
        source: tuple(one for one in entries if one not in new)
        for source, entries in ledger.left_out.items()
    }
    return earlier | {relative(delivery.path, out): delivery.collected.left_out}


def _class(ledger: Ledger, delivery: Delivery | None, options: Options, out: Path) -> Submitters:
    everyone = Submitters(out, ledger)
    if delivery:
        source = relative(delivery.path, out)
        everyone.admit(delivery.collected.handins, source, take_older=options.replace)
    everyone.set_removed(_ids(ledger, options.remove), True)
    everyone.set_removed(_ids(ledger, options.restore), False)
    everyone.require_files()
    return everyone


def _ids(ledger: Ledger, names: Sequence[str]) -> Iterable[str]:
    students = [ledger.grades[id].student for id in ledger.submitters]
    for name in names:
        student = submitters.find(students, name)
        if len(student.people) > 1 and name != student.id:
            raise UsageError(
                f"{quoted(name)} shares the submission {quoted(student.id)} with others. Give "
                "that id if you mean the whole team, or else edit the team in the roster."
            )
        yield student.id
