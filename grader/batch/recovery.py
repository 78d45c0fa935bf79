"""Puts a ledger together for a folder that lost it, or that version 0.1.0 graded."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from grader.batch import change_log, graded_files, history, ledger
from grader.batch.identity import Identity
from grader.batch.ledger import CaseInputs, Grade, GradingInputs, Ledger, Submitter, Version
from grader.batch.options import ADJUSTMENTS, SHEETS
from grader.batch.store import Store
from grader.core.results import Results, SubmissionResult
from grader.core.student import Student

_DECISIONS = {"extension": "extension", "manual": "manual_points", "override": "override"}


def open_ledger(store: Store) -> Ledger:
    """The folder's ledger, which is empty if nothing was ever graded there."""
    out = store.folder
    if (out / ledger.FILE).exists():
        return Ledger.read(out)
    settings = {name: value for name, value in store.old_rows("settings") if value}
    found = Ledger(
        fingerprint=settings.get("fingerprint", ""),
        sheets={name: settings[name] for name in SHEETS if name in settings},
        never_lower=settings.get("never_lower") == "True",
    )
    if not (out / "results.json").exists():
        return found
    found = _with_results(found, Results.read(out), settings)
    grades = dict(_departed(store)) | found.grades
    return found.but(grades=grades, changes=tuple(change_log.read(out)))


def old_files(store: Store) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Each digest with its files. Those of one hand-in were stored together."""
    for digest, rows in groupby(store.old_rows("files"), lambda row: row[0]):
        yield digest, {name: content for _, name, content in rows}


def rescue_files(store: Store) -> None:
    for digest, contents in old_files(store):
        graded_files.keep(store.folder, digest, contents)


def _with_results(found: Ledger, results: Results, settings: dict[str, str]) -> Ledger:
    submissions = results.submissions
    cases = submissions[0].cases if submissions else ()
    sheet = results.adjustments.path if results.adjustments else ADJUSTMENTS
    grades = {one.id: _grade(one) for one in submissions}
    kinds = {change.kind for one in submissions for change in one.adjustments}
    return found.but(
        assignment=Identity(
            place=settings.get("shipped") or settings.get("assignment", ""),
            shipped="shipped" in settings,
            title=results.title,
            tasks=frozenset(results.interface.split(", ")),
            mazes=frozenset(case.name for case in cases),
        ),
        sheets={"adjustments": sheet} | found.sheets,
        sheets_unknown=not settings,
        had_roster=bool(results.missing or results.unmatched),
        adjusted=bool(kinds & _DECISIONS.keys()),
        never_lower=found.never_lower or (not settings and "kept" in kinds),
        submitters={one.id: _submitter(one) for one in submissions},
        left_out={"": results.left_out},
        inputs=GradingInputs(
            versions=results.versions,
            cases={
                case.label: CaseInputs(
                    run="", points=case.max_points, void=case.status == "skipped"
                )
                for case in cases
            },
        ),
        grades=grades,
    )


def _submitter(result: SubmissionResult) -> Submitter:
    """Without a digest there were no files, and every case that was not void says why."""
    version = Version(digest=result.digest, notes=result.notes)
    if not result.digest:
        why = defaultdict(str, {case.status: case.reason for case in result.cases})
        refusal = why["invalid"] or "No file could be graded."
        version = Version(fault=why["grader_error"], refusal=refusal)
    return Submitter(student=result.student, versions=(version,))


def _grade(result: SubmissionResult) -> Grade:
    manual = result.max_score - sum(case.max_points for case in result.cases)
    made = (one.kind for one in result.adjustments if one.points or one.kind != "manual")
    decisions = [_DECISIONS[kind] for kind in made if kind in _DECISIONS]
    return history.grade_of(result, None, manual, decisions)


def _departed(store: Store) -> Iterator[tuple[str, Grade]]:
    """`--never-lower` holds for students who left the class, should they come back."""
    for id, text in store.old_rows("published"):
        entry = json.loads(text) | {"student": Student(id), "present": False, "points": {}}
        yield id, Grade.model_validate(entry)
