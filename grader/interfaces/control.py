"""What `q-learning` and `sarsa` share: all but their algorithm and the values that it nears."""

import functools
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import Field

from grader.cases import fairness
from grader.cases.case import Case
from grader.core.records import Record
from grader.core.settings import Scoring, Settings
from grader.interfaces import learnability
from grader.interfaces.learning import Learning, rms
from grader.replay.examination import Examined
from grader.replay.runs import Run
from grader.sandbox.failures import Expectations
from reference.model import Floats, Model, World


class Parameters(Settings):
    episodes: int = Field(500, ge=1, le=1_000_000, description="Passed to the submission.")
    alpha: float = Field(0.1, gt=0, le=1, description="Passed to the submission.")
    gamma: float = Field(0.95, ge=0, le=1, description="Passed to the submission.")
    epsilon: float = Field(0.2, ge=0, le=1, description="The chance of a random action.")
    max_steps: int = Field(100, ge=1, le=1_000_000, description="Where an episode is truncated.")


class Control(Learning):
    Parameters = Parameters
    expected = Expectations(
        defines="a function `learn(env, episodes, alpha, gamma, epsilon)`",
        returns="a table of numbers with a row for each state and a column for each action",
    )

    @abstractmethod
    def limit(self, model: Model, epsilon: float) -> Floats:
        """The action values that the algorithm tends to."""

    def assess(self, case: Case, outcome: Examined, run: Run) -> dict[str, Any]:
        visits = run.experience.counts.sum(axis=2).astype(float)
        error = rms(run.table - self._limit_of(case), visits)
        return super().assess(case, outcome, run) | {"measures": {"value_error": error}}

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        self._limit_of(case)  # Under the learner's own gamma, the values may diverge.
        if case.world.model.n_actions == 1:  # Every policy is the best, so quality is not scored.
            return fairness.flaw(case.yardstick)
        return super().unfair_reason(case, scoring)

    def cautions(self, case: Case) -> list[str]:
        return learnability.cautions(self.exercise, self.setting(case), case)

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        if case.world.model.n_actions == 1:
            record = record.but(quality=None)
        return super().credit(case, record, scoring)

    def suits(self, case: Case) -> bool:
        """A right learner earns full marks whatever it finds, so the maze need not be easy."""
        return fairness.is_testing(case.yardstick)

    def _limit_of(self, case: Case) -> Floats:
        return _limit(self, case.world, case.parameters.gamma, case.parameters.epsilon)


@functools.lru_cache(maxsize=256)
def _limit(interface: Control, world: World, gamma: float, epsilon: float) -> Floats:
    return interface.limit(replace(world.model, gamma=gamma), epsilon)
