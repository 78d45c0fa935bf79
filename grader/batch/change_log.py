"""The changes of score as CSV files, for staff to read."""

import csv
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from grader.batch.history import JOINED
from grader.core.changes import Change
from grader.core.phrases import format_number
from grader.course.sheet import as_text, csv_text

LAST, ALL = "changes.csv", "all-changes.csv"
_COLUMNS = ("id", "old_score", "new_score", "cause", "name")


def last_changes_csv(changes: Sequence[Change]) -> str:
    """Of the last regrade that changed anything."""
    rows = ([*_cells(one), one.when.isoformat()] for one in changes if one.when == changes[-1].when)
    return csv_text([[*_COLUMNS, "when"], *rows])


def all_changes_csv(changes: Sequence[Change]) -> str:
    rows = ([one.when.isoformat(), *_cells(one)] for one in changes)
    return csv_text([["when", *_COLUMNS], *rows])


def _cells(change: Change) -> list[str]:
    old, new = ("" if s is None else format_number(s) for s in (change.old_score, change.new_score))
    return [as_text(change.id), old, new, as_text(change.cause), as_text(change.name)]


def read(out: Path) -> Iterator[Change]:
    """The log is for people, who may have saved it again: a row that is unreadable is skipped."""
    log = out / ALL
    text = log.read_text(encoding="utf-8-sig", errors="replace") if log.exists() else ""
    for row in csv.DictReader(text.splitlines()):
        try:
            yield Change(
                when=datetime.fromisoformat(row["when"]).astimezone(UTC),
                id=row["id"].removeprefix("'"),
                name=row.get("name", "").removeprefix("'"),
                old_score=float(row["old_score"]) if row["old_score"] else None,
                new_score=float(row["new_score"]) if row["new_score"] else None,
                cause=row["cause"],
                joined=row["cause"] == JOINED,
            )
        except (KeyError, TypeError, ValueError):
            continue
