"""What the interfaces that replay a table share: the runs, the update check and the credit."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from grader.cases.case import Case
from grader.core.records import Record
from grader.core.settings import Scoring, Settings
from grader.diagnosis.tabular import probes
from grader.diagnosis.tabular.catalogue import Algorithm
from grader.diagnosis.tabular.observation import Observation, Setting
from grader.diagnosis.tabular.probes import Examiner, Failed
from grader.diagnosis.tabular.replay import Arguments
from grader.diagnosis.tabular.updates import UpdateCheck, Verdict
from grader.interfaces.base import Interface
from grader.interfaces.credit import by_method
from grader.sandbox.trial import Trial
from reference.model import Floats, World


class Parameters(Settings):
    episodes: int = Field(500, ge=1, le=1_000_000, description="Passed to the submission.")
    alpha: float = Field(0.1, gt=0, le=1, description="Passed to the submission.")
    gamma: float = Field(0.95, ge=0, le=1, description="Passed to the submission.")
    epsilon: float = Field(0.2, ge=0, le=1, description="The chance of a random action.")
    max_steps: int = Field(100, ge=1, le=1_000_000, description="Where an episode is truncated.")


class TabularInterface(Interface):
    """Every check but the last, `result`, is passed or failed."""

    Parameters = Parameters
    algorithm: ClassVar[Algorithm]
    columns: ClassVar[int | None] = None
    """Of the table; None for one for each action."""

    def measure(self, case: Case, trial: Trial) -> Record:
        examiner = Examiner(trial, self.algorithm.rule, self.columns, self.extras)
        given = Arguments(**case.parameters.model_dump())
        try:
            own = examiner.observe(Setting("this case", case.world, given))
            runs = [*(examiner.probe(one, given.episodes) for one in self.probes(case)), own]
        except Failed as failed:
            return examiner.summed_up(failed.record)
        verdict = UpdateCheck(self.algorithm, examiner, runs, not case.hidden).verdict()
        return examiner.summed_up(examiner.records[0], **self.assess(case, runs, verdict))

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        return by_method(record, self.weights, scoring.ramp(record.quality))

    def probes(self, case: Case) -> list[Setting]:
        return probes.settings(case)

    def extras(self, world: World) -> dict[str, Any]:
        """What the driver is told besides the arguments."""
        return {}

    @abstractmethod
    def assess(self, case: Case, runs: Sequence[Observation], verdict: Verdict) -> dict[str, Any]:
        """The record's fields. The last of the runs is the one on the case's own world."""


def rms(errors: Floats, weights: Floats) -> float:
    """The weighted root mean square, kept finite however large the errors are."""
    bounded = np.clip(np.nan_to_num(errors, nan=np.inf), -1e100, 1e100)
    return float(np.sqrt(np.sum(weights * bounded**2) / max(weights.sum(), 1e-300)))
