"""What every interface whose learner is replayed shares: its runs, its checks and its pictures."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from grader.cases.case import Case
from grader.cases.quality import MISSING
from grader.core.records import Record
from grader.core.rounding import stored
from grader.core.settings import Scoring
from grader.figures import comparisons
from grader.figures.kinds import Figure
from grader.interfaces.base import Interface
from grader.interfaces.credit import by_method
from grader.replay import given_policy
from grader.replay.changes import Algorithm
from grader.replay.examination import UPDATE, Examination, Examined
from grader.replay.exercise import Exercise, Setting
from grader.replay.hurdles import hurdles
from grader.replay.playback import replay
from grader.replay.probes import Plan, Prober
from grader.replay.runs import Run, Runner
from grader.sandbox.hurdles import Hurdle
from grader.sandbox.trial import Trial
from reference.model import Floats

REPLAYED = "Right update, same steps"


class Learning(Interface):
    """Its last check is the result, which a learner earns by passing the others."""

    driver = "learn"
    weights: Mapping[str, float] = {"update": 0.5, "exploration": 0.25, "result": 0.25}
    algorithm: Algorithm
    arguments: tuple[str, ...] = ("episodes", "alpha", "gamma", "epsilon")
    """Those of the student's function, after `env`."""
    length = "episodes"

    @property
    def formula(self) -> str:
        return self.algorithm.learner.formula

    @cached_property
    def exercise(self) -> Exercise:
        return Exercise(self.algorithm, self.setup, self.arguments)

    def setup(self, setting: Setting) -> dict[str, Any]:
        """What the driver is told."""
        setup = {**setting.given, "arguments": self.arguments, "space": setting.space}
        if setting.features is not None:
            return setup | {
                "features": setting.features.tolist(),
                "by_state": self.algorithm.by_state,
            }
        if self.algorithm.by_state:
            return setup | {
                "policy": given_policy.usual_actions(setting.world).tolist(),
                "by_state": True,
            }
        return setup

    def setting(self, case: Case) -> Setting:
        """That of the run on the case's own world."""
        given = case.parameters.model_dump(mode="json", exclude_none=True)
        given["n_actions"] = case.world.model.n_actions
        return Setting(
            "own", case.world, given, f"the case {case.name}", self.length, not case.hidden
        )

    def plan(self, prober: Prober) -> Plan:
        return prober.plan()

    def prober(self, case: Case, trial: Trial) -> Prober:
        return Prober(self.exercise, self.setting(case), fresh=trial.fresh)

    def measure(self, case: Case, trial: Trial) -> Record:
        examination = self._examination(case, trial)
        try:
            return self._measured(case, examination.outcome())
        finally:
            examination.runner.forget()

    def _measured(self, case: Case, outcome: Examined) -> Record:
        # An interface may not have every check of the engine.
        fallback = UPDATE if UPDATE in self.weights else ""
        findings = [
            one if one.check in self.weights else one.but(check=fallback)
            for one in outcome.record.findings
        ]
        record = outcome.record.but(findings=tuple(findings))
        if outcome.run is None:
            return record
        more = self.assess(case, Examined(record, outcome.run, outcome.form), outcome.run)
        for name in ("measures", "data"):
            more[name] = getattr(record, name) | more.get(name, {})
        return record.but(**more)

    def hurdles(self, case: Case, trial: Trial) -> list[Hurdle]:
        first = self._examination(case, trial)
        return list(hurdles(lambda one: replace(first, runner=Runner(self.exercise, one)), trial))

    def assess(self, case: Case, outcome: Examined, run: Run) -> dict[str, Any]:
        """The record's quality, and what to add to its measures and data."""
        data = {
            "table": stored(np.where(run.offered, run.table, np.nan)),
            "replay": None if outcome.record.measures[UPDATE] else nearest_right(outcome, run),
            **comparisons.experience_data(run.experience),
        }
        return {"quality": self.quality(case, run) if is_usable(run) else None, "data": data}

    def quality(self, case: Case, run: Run) -> float | None:
        return case.yardstick.greedy_quality(np.where(run.offered, run.table, -np.inf))

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        return by_method(record, self.weights, scoring.ramp(record.quality))

    def figures(self, case: Case, record: Record) -> list[Figure]:
        table, replayed = np.array(record.data["table"], float), record.data["replay"]
        compare = comparisons.values if self.algorithm.by_state else comparisons.action_values
        figures = [compare(case, table, replayed, REPLAYED)] if replayed else []
        if record.quality is not None and not self.algorithm.by_state:
            filled = np.nan_to_num(table, nan=-np.inf)
            undecided = (filled == filled[:, :1]).all(axis=1) & (table.shape[1] > 1)
            figures.append(
                comparisons.policies(
                    case, np.where(undecided, MISSING, filled.argmax(axis=1)).tolist()
                )
            )
        return [*figures, *comparisons.experience(case, record.data)]

    def _examination(self, case: Case, trial: Trial) -> Examination:
        prober = self.prober(case, trial)
        return Examination(Runner(self.exercise, trial), prober.own, self.plan(prober))


def is_usable(run: Run) -> bool:
    """A run with no steps, or with NaN or infinity in its table, has no quality."""
    return len(run.experience) > 0 and bool(np.isfinite(run.table[run.offered]).all())


def nearest_right(outcome: Examined, run: Run) -> Any:
    """The right table that is nearest to the run's, as a record keeps it, if that is known."""
    bounds = replay(run, outcome.form).bounds if run.can_be_replayed else None
    return stored(np.clip(np.nan_to_num(run.table), *bounds)) if bounds else None


def rms(errors: Floats, weights: Floats) -> float:
    """The weighted root mean square, kept finite however large the errors are."""
    bounded = np.clip(np.nan_to_num(errors, nan=np.inf), -1e100, 1e100)
    return float(np.sqrt(np.sum(weights * bounded**2) / max(weights.sum(), 1e-300)))
