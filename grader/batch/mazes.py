"""An output folder's cases: under its secret, with its generated mazes kept in the store."""

import contextlib
from concurrent.futures import BrokenExecutor, Executor
from functools import partial

from grader.assignment.cases import Cases
from grader.assignment.config import MazeTable
from grader.assignment.loading import Assignment
from grader.batch.store import Store
from grader.cases.case import Case


def all_cases(
    assignment: Assignment, secret: bytes, store: Store, helpers: Executor | None
) -> list[Case]:
    """`helpers` generate the missing mazes side by side."""
    if helpers:
        tables = [table for table in assignment.config.maze if table.generate]
        generate = partial(_maze_of, assignment, secret, store.mazes())
        with contextlib.suppress(BrokenExecutor):  # What is still missing is generated below.
            for mazes in helpers.map(generate, tables):
                store.keep_mazes(mazes)
    maker = Cases(assignment, secret, store.mazes())
    cases = maker.all()
    store.keep_mazes(maker.generated)
    return cases


def _maze_of(
    assignment: Assignment, secret: bytes, known: dict[str, str], table: MazeTable
) -> dict[str, str]:
    maker = Cases(assignment, secret, known)
    maker.build(table)
    return maker.generated
