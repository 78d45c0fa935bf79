"""An output folder's cases: under its secret, with its generated mazes kept in the store."""

import contextlib
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from functools import partial

from grader.assignment.cases import Cases
from grader.assignment.config import MazeTable
from grader.assignment.loading import Assignment
from grader.batch.store import Store


def open_cases(
    assignment: Assignment, found: bytes | None, store: Store, helpers: Executor | None = None
) -> Cases:
    """`found` is the secret. `helpers` draw the missing mazes side by side."""
    if helpers and found:
        tables = assignment.config.maze
        generated = [table for table in tables if table.generate]
        with contextlib.suppress(BrokenExecutor):  # What is still missing is drawn when needed.
            for drawn in helpers.map(partial(_draw, assignment, found, store.mazes()), generated):
                store.keep_mazes(drawn)
    return Cases(assignment, found, partial(_remember, store))


def _remember(store: Store, key: str, make: Callable[[], str]) -> str:
    if key not in (kept := store.mazes()):
        kept[key] = make()
        store.keep_mazes({key: kept[key]})
    return kept[key]


def _draw(
    assignment: Assignment, found: bytes, kept: dict[str, str], table: MazeTable
) -> dict[str, str]:
    drawn: dict[str, str] = {}
    cases = Cases(
        assignment, found, lambda key, make: kept.get(key) or drawn.setdefault(key, make())
    )
    cases.build(table)
    return drawn
