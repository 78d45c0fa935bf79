"""The tests that the pytest plugin collects."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment, load
from grader.batch import single
from grader.ci.account import account
from grader.core.errors import HostError, UsageError
from grader.grading import task
from grader.grading.inline import Inline

if TYPE_CHECKING:
    from grader.authoring.validation import Validation


class _Test(pytest.Item):
    """`problem` does the work, and returns what is wrong, if anything."""

    def __init__(self, *, problem: Callable[[], str | None], **options: Any) -> None:
        super().__init__(**options)
        self._problem = problem

    def runtest(self) -> None:
        try:
            problem = self._problem()
        except (UsageError, HostError) as error:
            problem = f"Error: {error}"
        if problem:
            pytest.fail(problem, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class _AssignmentFile(pytest.File):
    @cached_property
    def assignment(self) -> Assignment:
        return load(str(self.path))

    def teardown(self) -> None:
        task.shut_down()


class CheckFile(_AssignmentFile):
    """A test for each public case. The submission is the folder that holds the file."""

    def collect(self) -> Iterator[pytest.Item]:
        try:
            tables = self.assignment.config.maze
        except UsageError as error:
            raise self.CollectError(str(error)) from error
        for table in tables:
            if not (table.hidden or table.void):
                yield _Test.from_parent(
                    self, name=table.name, problem=partial(self._try, table.name)
                )

    def _try(self, name: str) -> str | None:
        view = single.check(self.assignment, [Cases(self.assignment).named(name)], self.path.parent)
        return account(view, view.cases[0]) if view.cases[0].falls_short else None


class ValidateFile(_AssignmentFile):
    """A test for each thing that `grader validate` proves."""

    def collect(self) -> Iterator[pytest.Item]:
        from grader.authoring.validation import CLAIMS

        for name in CLAIMS:
            yield _Test.from_parent(self, name=name, problem=partial(self._try, name))

    @cached_property
    def _validation(self) -> "Validation":
        from grader.authoring.validation import Validation, open_cases

        cases, _ = open_cases(self.assignment)
        seeds = self.config.getoption("maze_seeds")
        return Validation(self.assignment, cases, Inline(self.assignment), seeds)

    def _try(self, name: str) -> str | None:
        from grader.authoring.validation import CLAIMS

        verdict = CLAIMS[name](self._validation)
        return None if verdict.holds else "\n".join(verdict.lines)
