"""Tells a mistake in the instructor's adapter from a student's, before anyone is given a zero."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor

from grader.assignment import materials
from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.cases.case import Case
from grader.core.errors import UsageError
from grader.grading.schedule import Examined, InMemory, Memory, Scheduler
from grader.grading.scoring import ScoredCase

_TOO_MANY_FOR_CHANCE = 5
"""If so many hand-ins fail a part and none gets through it, the adapter is suspected."""


def require_working(
    assignment: Assignment,
    cases: Sequence[Case],
    executor: Executor,
    memory: Memory | None = None,
    must_confine: bool = False,
) -> None:
    """Raise `UsageError` unless the solution, if there is one, earns full marks in each adapter."""
    adapted = [case for case in cases if assignment.part_of(case).homework and not case.void]
    if not adapted or (path := materials.find(assignment, materials.SOLUTION)) is None:
        return
    scheduler = Scheduler(
        assignment, adapted, executor, memory, must_confine=must_confine, finds_fixes=False
    )
    (examined,) = scheduler.examine([InMemory(materials.submission(assignment, path))])
    for scored in examined.cases:
        if scored.result.status not in ("passed", "grader_error"):
            raise _error(
                assignment.part_of(scored.case),
                scored,
                f"Your solution, {path}, does not earn full marks through this adapter",
                "Correct the adapter, the part's settings or the solution, so that no student "
                "pays for the mistake.",
            )


class Failures:
    """Without a solution, only the class can show that an adapter works."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        has_solution = materials.find(assignment, materials.SOLUTION)
        self._untried = {part for part in assignment.parts if part.homework and not has_solution}
        self._counts = Counter[Part]()
        self._examples: dict[Part, ScoredCase] = {}

    def add(self, examined: Examined) -> None:
        failed: dict[Part, ScoredCase] = {}
        for scored in examined.cases:
            part = self._assignment.part_of(scored.case)
            if scored.records and not scored.failure:
                self._untried.discard(part)
            elif part in self._untried and any(record.loaded for record in scored.records):
                failed.setdefault(part, scored)
        self._counts.update(failed.keys())
        for part, scored in failed.items():
            self._examples[part] = max(self._examples.get(part, scored), scored, key=_line)

    def require_working(self) -> None:
        for part in filter(self._untried.__contains__, self._assignment.parts):
            example = self._examples.get(part)
            if example and (_line(example) or self._counts[part] >= _TOO_MANY_FOR_CHANCE):
                raise _error(
                    part,
                    example,
                    "No hand-in gets through this adapter, so the mistake may be in it",
                    "Correct the adapter. If it is right, show that by putting your solution in "
                    f"{self._assignment.folder / materials.SOLUTION}.",
                )


def _line(scored: ScoredCase) -> int:
    return scored.failure.adapter_line if scored.failure else 0


def _error(part: Part, scored: ScoredCase, problem: str, advice: str) -> UsageError:
    assert part.homework
    adapter, failure = part.homework.adapter, scored.failure
    seen = [finding.message for finding in scored.result.findings]
    if failure:
        seen = [failure.reason, *([] if scored.case.hidden else [failure.text])]
    return UsageError(
        f"{adapter.path}:{_line(scored) or adapter.line}: {problem} (`{adapter.function}`).\n"
        f"On the case {scored.case.name}: {' '.join(seen).strip()}\n{advice}"
    )
