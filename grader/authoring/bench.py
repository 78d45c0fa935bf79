"""Runs an assignment's own agents on its cases, under the real seeds and under others."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace

from grader.assignment.loading import Assignment
from grader.cases.case import Case
from grader.core.errors import HostError
from grader.core.seeds import derive
from grader.grading.schedule import InMemory, Scheduler
from grader.grading.scoring import ScoredCase
from grader.intake.files import Files

REAL = 0
"""The number of the seed that students are graded with."""


@dataclass(frozen=True)
class Bench:
    assignment: Assignment
    executor: Executor
    finds_fixes: bool = False

    def run(self, files: Files, wanted: Iterable[tuple[Case, int]]) -> list[ScoredCase]:
        """Score each case under its numbered seed. Its maze stays the same."""
        cases = [_reseeded(case, number) for case, number in wanted]
        # The code is the instructor's own, so it runs even where it cannot be confined.
        scheduler = Scheduler(
            self.assignment, cases, self.executor, must_confine=False, finds_fixes=self.finds_fixes
        )
        (examined,) = scheduler.examine([InMemory(files)])
        if examined.faults:
            raise HostError(" ".join(examined.faults))
        return list(examined.cases)

    def with_half_the_memory(self) -> "Bench":
        config = self.assignment.config
        limits = config.limits.model_copy(update={"memory_mb": config.limits.memory_mb // 2})
        tighter = replace(self.assignment, config=config.model_copy(update={"limits": limits}))
        return Bench(tighter, self.executor)


def _reseeded(case: Case, number: int) -> Case:
    return case if number == REAL else replace(case, seed=derive(case.seed, "validate", number))
