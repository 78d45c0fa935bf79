"""The tests that the pytest plugin collects."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from grader.assignment import practice
from grader.assignment.cases import Cases
from grader.assignment.config import MazeTable
from grader.assignment.loading import Assignment, load
from grader.assignment.parts import Part
from grader.batch import checking
from grader.batch.single import Session
from grader.cases.case import Case
from grader.ci.case_text import explanation
from grader.core.errors import HostError, UsageError
from grader.core.results import case_label
from grader.grading import task
from grader.grading.disclosure import View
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
    """A test for each public case, and one for the practice cases of each kind.

    The submission is the folder that holds the file.
    """

    def collect(self) -> Iterator[pytest.Item]:
        try:
            tests = [test for part in self.assignment.parts for test in self._tests(part)]
        except UsageError as error:
            raise self.CollectError(str(error)) from error
        for name, problem in tests:
            yield _Test.from_parent(self, name=name, problem=problem)

    @cached_property
    def _session(self) -> Session:
        return Session(self.assignment, self.path.parent)

    def _tests(self, part: Part) -> Iterator[tuple[str, Callable[[], str | None]]]:
        for table in part.mazes:
            if not (table.hidden or table.void):
                yield case_label(part.name, table.name), partial(self._try_public, part, table)
        for table in checking.kinds(self.assignment, part):
            yield case_label(part.name, table.name), partial(self._try_practice, part, table)

    def _try_public(self, part: Part, table: MazeTable) -> str | None:
        return self._problem(self._session.view([Cases(self.assignment).build(table, part)]))

    def _try_practice(self, part: Part, table: MazeTable) -> str | None:
        """As `check` decides, which runs all the kinds of the part in rounds."""
        if part not in self._practised:
            self._practised[part] = checking.cases_run(self._session, part)
        draws = {practice.redrawn(table, n + 1).name for n in range(practice.MOST_DRAWS)}
        if not (cases := [case for case in self._practised[part] if case.name in draws]):
            pytest.skip("Practice cases are run only once the cases before them pass.")
        return self._problem(self._session.view(cases))

    @cached_property
    def _practised(self) -> dict[Part, list[Case]]:
        return {}

    def _problem(self, view: View) -> str | None:
        short = next((case for case in view.cases if case.falls_short), None)
        return f"{short.result.label}: {explanation(view, short)}" if short else None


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
