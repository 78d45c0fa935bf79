"""What `q-learning` and `sarsa` share: all but their update rule and the values that it nears."""

import functools
import random
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from grader.cases import fairness
from grader.cases.case import Case
from grader.cases.quality import MISSING
from grader.core.records import Record
from grader.core.rounding import stored
from grader.core.settings import Scoring
from grader.diagnosis.tabular import exploration
from grader.diagnosis.tabular.observation import Observation
from grader.diagnosis.tabular.updates import Verdict
from grader.figures import comparisons
from grader.figures.kinds import Figure
from grader.interfaces.tabular import TabularInterface, rms
from grader.sandbox.failures import Expectations
from reference.model import Floats, Model, World
from reference.training import Learned


class ControlInterface(TabularInterface):
    driver = "learn"
    expected = Expectations(
        defines="a function `learn(env, episodes, alpha, gamma, epsilon)`",
        returns="a table of numbers with a row for each state and a column for each action",
    )
    weights = {"update": 0.5, "exploration": 0.25, "result": 0.25}
    learner: ClassVar[Callable[..., Learned]]
    """The reference's, as a static method."""
    limit_title: ClassVar[str]

    @abstractmethod
    def limit(self, model: Model, epsilon: float) -> Floats:
        """The action values that the algorithm tends to."""

    def assess(self, case: Case, runs: Sequence[Observation], verdict: Verdict) -> dict[str, Any]:
        own = runs[-1]
        explores, findings = exploration.judge(runs, verdict.rule) if verdict.rule else (False, ())
        usable = bool(np.isfinite(own.table).all()) and len(own.experience) > 0
        visits = own.experience.counts.sum(axis=2).astype(float)
        return {
            "quality": case.yardstick.quality(_greedy(own.table)) if usable else None,
            "measures": {
                "update": float(not verdict.findings),
                "exploration": float(explores),
                "value_error": rms(own.table - self._limit_of(case), visits),
            },
            "findings": (*verdict.findings, *findings),
            "data": {
                "table": stored(own.table),
                "replay": stored(self._nearest_right(own)) if verdict.findings else None,
                **comparisons.experience_data(own.experience),
            },
        }

    def figures(self, case: Case, record: Record) -> list[Figure]:
        table, replay = np.array(record.data["table"], float), record.data["replay"]
        undecided = np.isnan(table).any(axis=1) | (table == table[:, :1]).all(axis=1)
        policy = np.where(undecided & (table.shape[1] > 1), MISSING, table.argmax(axis=1))
        if replay:
            values = comparisons.action_values(case, table, replay, "Right update, same steps")
        else:
            values = comparisons.action_values(case, table, self._limit_of(case), self.limit_title)
        arguments = case.parameters.model_dump(exclude={"episodes"})

        def learner(rng: random.Random, steps: int) -> Learned:
            return type(self).learner(case.world.model, rng, steps=steps, **arguments)

        return [
            values,
            comparisons.policies(case, policy.tolist()),
            *comparisons.experience(case, record.data, learner),
        ]

    def objection(self, case: Case, scoring: Scoring) -> str | None:
        self._limit_of(case)  # Under the learner's own gamma, the values may diverge.
        if case.world.model.n_actions == 1:  # Every policy is the best, so quality is not scored.
            return fairness.flaw(case.yardstick)
        return super().objection(case, scoring)

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        if case.world.model.n_actions == 1:
            record = record.model_copy(update={"quality": None})
        return super().credit(case, record, scoring)

    def suits(self, case: Case) -> bool:
        """A right learner earns full marks whatever it finds, so the maze need not be easy."""
        return fairness.is_testing(case.yardstick)

    def _limit_of(self, case: Case) -> Floats:
        return _limit(self, case.world, case.parameters.gamma, case.parameters.epsilon)

    def _nearest_right(self, run: Observation) -> Floats:
        bounds = run.replayed(self.algorithm.rule).table
        return np.clip(np.nan_to_num(run.table), bounds.lower, bounds.upper)


@functools.lru_cache(maxsize=256)
def _limit(interface: ControlInterface, world: World, gamma: float, epsilon: float) -> Floats:
    return interface.limit(replace(world.model, gamma=gamma), epsilon)


def _greedy(table: Floats) -> Floats:
    """Tied actions share their chance, so an empty table is worth what moving at random is."""
    best = table == table.max(axis=1, keepdims=True)
    return np.asarray(best / best.sum(axis=1, keepdims=True))
