"""What the two learners of linear weights share. They have no probe maze, only shorter runs."""

from abc import abstractmethod
from typing import Any

from grader.cases.case import Case
from grader.interfaces.learning import Learning, is_usable
from grader.replay.examination import Examined
from grader.replay.runs import Run
from reference.model import Floats


class LinearLearning(Learning):
    takes = "nothing"

    @abstractmethod
    def judge(self, case: Case, weights: Floats) -> tuple[float, dict[str, Any]]:
        """The quality of these weights, and what pictures need besides them."""

    def assess(self, case: Case, outcome: Examined, run: Run) -> dict[str, Any]:
        if not is_usable(run):
            return {}
        quality, data = self.judge(case, run.table[0])
        return {"quality": quality, "data": {"weights": run.table[0].tolist(), **data}}
