"""The search for a fix to one part of one submission. It is kept and resumed like a run."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property

from grader.cases.case import Case
from grader.core.errors import HostError
from grader.core.records import Record
from grader.grading import scoring, task
from grader.grading.task import Task
from grader.intake.files import Files
from grader.repair.outcome import SEARCH_FORMAT, Outcome
from grader.sandbox.trial import Trial


@dataclass(frozen=True)
class SearchTask:
    """Self-contained and picklable, as a `Task` is. It holds no hidden case."""

    failed: Task
    """A public or practice case that the submission falls short on."""
    others: tuple[Case, ...]
    """The part's other public cases, and for a planner a practice case."""
    codes: frozenset[str]
    """Those of its findings on the failed case."""

    @cached_property
    def key(self) -> str:
        """Whether a fix passes depends on which checks count, and on the threshold."""
        part = self.failed.part
        counted = sorted(name for name, weight in part.weights.items() if weight)
        cases = [case.identity for case in self.others]
        content = [SEARCH_FORMAT, self.failed.key, cases, counted, part.scoring.full_at]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def run(search: SearchTask) -> Record:
    """A fault of the host is a `grader_error`, which is not kept. Neither changes the grade."""
    problem = ""
    for _ in range(task.TRIES):
        try:
            return _outcome(search).as_record()
        except HostError as error:
            problem = str(error)
            task.shut_down()
        except Exception as error:
            return Outcome(problem=f"{type(error).__name__}: {error}").as_record()
    return task.grader_error(problem)


def _outcome(search: SearchTask) -> Outcome:
    from grader.repair.attempt import repair
    from grader.repair.judge import Judge

    failed, assignment = search.failed, search.failed.assignment

    def trial_for(case: Case, files: Files, earlier: Record | None) -> Trial:
        return task.trial_for(replace(failed, case=case, files=files, earlier=earlier))

    def passes(case: Case, record: Record) -> bool:
        return scoring.meets_checks(assignment, case, record)

    cases = (failed.case, *search.others)
    judge = Judge(failed.part.interface, cases, trial_for, passes, failed.files, search.codes)
    return repair(judge, assignment.support)
