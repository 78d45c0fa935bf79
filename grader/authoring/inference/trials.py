"""Grades the solution under a draft, in the sandbox, as grading itself would."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment, load
from grader.authoring.bench import Bench
from grader.authoring.inference import libraries, writing
from grader.authoring.inference.draft import Draft
from grader.authoring.inference.solution import Module
from grader.core.errors import UsageError
from grader.core.records import Failure
from grader.core.saving import save
from grader.grading import task
from grader.grading.inline import Inline
from grader.grading.scoring import ScoredCase
from grader.intake.files import Files
from grader.repair import runs
from grader.sandbox.hurdles import CLEARED, Aspect

_SECRET = b"for trial runs only"
_SCREENING_SECONDS, _BYTES_LOADED_A_SECOND = 1, 100_000
_SEEDS = 2


@dataclass(frozen=True)
class Screening:
    """What a few short runs show."""

    aspect: Aspect = Aspect.ANSWER
    """What is wrong first."""
    progress: float = 0.0
    failure: Failure | None = None
    is_refused: bool = False
    """Whether the grader refuses the part's settings."""

    @property
    def gives_an_answer(self) -> bool:
        return self.aspect > Aspect.ANSWER

    @property
    def is_clean(self) -> bool:
        return self.aspect == Aspect.NOTHING


class Trials:
    def __init__(self, folder: Path, modules: Sequence[Module], support: Sequence[Module]) -> None:
        """`folder` is an empty one to work in."""
        self._folder = folder
        self._contents = {module.name: module.script for module in modules}
        self._imports = libraries.imported_by([*modules, *support]).installed
        for name, data in writing.support_files(support).items():
            save(folder / name, data)

    def screen(self, draft: Draft) -> Screening:
        loading = len(draft.subject.code.module.script) // _BYTES_LOADED_A_SECOND
        try:
            assignment = self._assignment(draft, _SCREENING_SECONDS + loading)
            case = Cases(assignment).public()[0]
        except UsageError:
            return Screening(is_refused=True)
        quick = task.Task(assignment, case, self._files(draft), 0, must_confine=False)
        trial = replace(task.trial_for(quick), explains=False)
        for hurdle in quick.part.interface.hurdles(case, trial):
            if not hurdle.is_simplified:
                result = runs.attempt(hurdle, trial, files=(), lines=hurdle.lines)
                if result.score != CLEARED:
                    return Screening(*result.score, result.failure)
        return Screening(*CLEARED)

    def shortfall(self, draft: Draft, finds_lines: bool = False) -> ScoredCase | None:
        """The first case that does not earn full marks. Raises `UsageError` if it is refused."""
        assignment = self._assignment(draft, writing.SECONDS)
        bench = Bench(assignment, Inline(assignment), finds_lines)
        public, *hidden = Cases(assignment, _SECRET).all()
        for wanted in ([(public, 0)], [(case, _SEEDS - 1) for case in hidden]):
            for scored in bench.run(self._files(draft), wanted):
                if scored.result.status != "passed":
                    return scored
        return None

    def plainly(self, error: UsageError) -> str:
        """Without the names that only trial runs have."""
        text = str(error).replace(f"{self._folder}{os.sep}", "")
        return (text.partition("'trial': ")[2] or text).replace("`trial`", "it").rstrip(".")

    def _assignment(self, draft: Draft, seconds: float) -> Assignment:
        for name, text in writing.files("Trial", {"trial": draft}, self._imports, seconds).items():
            (self._folder / name).write_bytes(text)
        return load(str(self._folder))

    def _files(self, draft: Draft) -> Files:
        return Files(draft.subject.code.module.name, self._contents)
