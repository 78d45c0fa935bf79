"""What every kind of assignment provides: how to run a case, what it earns, how to picture it."""

import random
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from grader.cases import fairness
from grader.cases.case import Case
from grader.core.records import Record
from grader.core.settings import Generate, Scoring, Settings
from grader.figures.kinds import Figure
from grader.sandbox.failures import Expectations
from grader.sandbox.hurdles import Hurdle
from grader.sandbox.trial import Trial
from reference.generate import generate_maze
from reference.maze import Convention, Maze


class Interface(ABC):
    name: str
    file: str = "agent.py"
    driver: str
    """A module of `grader.inside.drivers`."""
    expected: Expectations
    Parameters: type[Settings] = Settings
    """The keys of `[parameters]`."""
    takes: Literal["maze", "any world", "nothing"] = "any world"
    convention: Convention = "arrive"
    attempts: int = 1
    """A later attempt runs only when the earlier fell short, and the better one counts."""
    passes_narrowly = False
    """Whether right work is often near the threshold, so that `check` tries every practice case."""
    probes_keep_the_world = False
    """Whether its probes have the case's own states, so that a fix must pass on a further world."""
    is_timed: bool = False
    """Whether agents train to the clock, so that students need to be told how it runs."""
    weights: Mapping[str, float] = {"quality": 1.0}
    """Its checks, with their default weights."""
    rules: tuple[str, ...] = ("quality",)
    """The values of `scoring.rule` that it can score by."""

    @property
    def formula(self) -> str:
        """The textbook's update, if the interface has one."""
        return ""

    @property
    def schedules(self) -> Mapping[str, str]:
        """The formula that the task gives for alpha or epsilon, if it gives one."""
        return {}

    @property
    def parameter_names(self) -> Collection[str]:
        return self.Parameters.model_fields

    def check_parameters(self, given: Mapping[str, Any]) -> None:  # noqa: B027
        """Raise ValueError, beginning with the key, if they do not suit the part."""

    @abstractmethod
    def measure(self, case: Case, trial: Trial) -> Record:
        """Run the submission and measure it. The record is kept, so it must not rest on scoring."""

    def hurdles(self, case: Case, trial: Trial) -> list[Hurdle]:
        """The easiest first. Without any, no fix is searched for. `trial` chooses the probes."""
        return []

    @property
    def finds_fixes(self) -> bool:
        return type(self).hurdles is not Interface.hurdles

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """From 0 to 1 for each check. Pure and quick; never called on a record with a failure."""
        return {"quality": scoring.ramp(record.quality)}

    def joint_credit(
        self, records: Sequence[Record], scoring: Scoring
    ) -> Mapping[str, float] | None:
        """Under a rule that judges all cases with points together, the credit that each gets."""
        return None

    @abstractmethod
    def figures(self, case: Case, record: Record) -> list[Figure]:
        """Pictures of a record without a failure. Those of hidden cases reach staff only."""

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        """Why nobody may be graded on this case, if there is a reason."""
        if flaw := fairness.flaw(case.yardstick):
            return flaw
        if case.points:
            blind, quality = fairness.best_blind(case.yardstick)
            if scoring.ramp(quality) > 0:
                return f"a policy that {blind} would earn points here (quality {quality:.2f})"
        return None

    def cautions(self, case: Case) -> list[str]:
        """What `validate` warns of about a case that can be used. They describe no hidden world."""
        return []

    def draw(self, spec: Generate, settings: Mapping[str, Any], rng: random.Random) -> Maze:
        """A candidate for a generated maze. It may choose its rows and its `cell_rewards`."""
        return generate_maze(rng=rng, **spec.model_dump(), **settings)

    def suits(self, case: Case) -> bool:
        """Whether to keep a generated maze."""
        return fairness.is_testing(case.yardstick) and fairness.is_learnable(case.yardstick)
