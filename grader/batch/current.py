"""Opens an output folder's results for an export, unless a sheet has outdated them."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from grader.batch import history, publishing
from grader.batch import ledger as ledgers
from grader.batch.ledger import Ledger
from grader.batch.options import Options
from grader.batch.recovery import open_ledger
from grader.batch.store import Store
from grader.batch.submitters import Submitters
from grader.core.errors import UsageError
from grader.core.results import Applied, Results
from grader.course.course import load_course


@contextlib.contextmanager
def current_results(out: Path) -> Iterator[Results]:
    with publishing.reading(out):
        results = Results.read(out)
        if changed := _changed_sheets(out, results):
            raise UsageError(
                f"{' or '.join(map(str, changed))} has changed since the class was graded. "
                f"Run `grader regrade {out}` to apply it, and then export again."
            )
        yield results


def _changed_sheets(out: Path, results: Results) -> list[Path]:
    if results.adjustments and _differs(results.adjustments, out):
        return [(out / results.adjustments.path).resolve()]
    if not (out / ledgers.FILE).exists():
        with Store(out, read_only=True) as store:
            return _roster_if_changed(out, open_ledger(store), results)
    ledger = Ledger.read(out)
    if not ledger.inputs.course:
        return _roster_if_changed(out, ledger, results)
    edited = [(out / one.path).resolve() for one in ledger.applied.values() if _differs(one, out)]
    return edited if edited and not _mean_the_same(out, ledger) else []


def _differs(applied: Applied, out: Path) -> bool:
    """A sheet that is gone outdates nothing: the scores are still the ones that it gave."""
    sheet = (out / applied.path).resolve()
    return sheet.is_file() and Applied.of(sheet, out).digest != applied.digest


def _mean_the_same(out: Path, ledger: Ledger) -> bool:
    """A gradebook that is downloaded again differs in its marks, but is the same roster."""
    inputs, options = ledger.inputs, Options().with_earlier_choices(ledger, out)
    course = options.course(Submitters(out, ledger), inputs.deadline, inputs.manual_points)
    return history.digest_of(course) == inputs.course


def _roster_if_changed(out: Path, ledger: Ledger, results: Results) -> list[Path]:
    """Version 0.1.0 kept no digest of the roster, so the people themselves are compared."""
    if "roster" not in ledger.sheets:
        return []
    roster, graded = (out / ledger.sheets["roster"]).resolve(), results.submissions
    try:
        now = load_course([one.student for one in graded], roster=roster).students
    except UsageError:
        return []
    pairs = zip(now, graded, strict=True)
    same = all({p.email for p in a.people} == {p.email for p in b.student.people} for a, b in pairs)
    return [] if same else [roster]
